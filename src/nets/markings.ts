import { checkpoint } from "../base/limits";
import { scrambled } from "../base/scramble";
import { fire, isEnabled, isTooFull, type Net } from "../ir/net";

/**
 * Numbers the markings that a search meets, from 0 for the initial one, and counts the search's work. Most places of a
 * large net are empty, so a step's time and a marking's room depend on the marked ones alone.
 */
export class Markings {
  count = 0;
  /** In operations on numbers, roughly. */
  work = 0;
  /** Where the search has been, each transition that was enabled. */
  readonly wasEnabled: Uint8Array;
  /** By marking, where its marked places and their tokens begin. One more says where the last ends. */
  private starts: number[] = [0];
  private places = new Int32Array();
  private tokens = new Float64Array();
  private hashes: number[] = [];
  /** Open addressing: a marking's number plus one. */
  private table = new Int32Array(32);
  /** The hash is linear, so each transition adds its own amount. */
  private readonly hashSteps: Int32Array;
  private readonly candidates: Candidates;
  /** One marking in full, and its number. */
  private readonly current: Float64Array;
  private currentId = 0;

  constructor(
    readonly net: Net,
    private readonly maxBytes: number,
  ) {
    this.current = new Float64Array(net.initial.length);
    this.wasEnabled = new Uint8Array(net.transitions.length);
    this.candidates = candidatesOf(net);
    const weightOf = (place: number): number => scrambled(place + 1) | 1;
    this.hashSteps = Int32Array.from(net.transitions, (arcs) =>
      arcs.reduce((sum, { place, change }) => (sum + Math.imul(weightOf(place), change)) | 0, 0),
    );
    this.release();
  }

  get bytes(): number {
    return 12 * this.starts[this.count] + BYTES_PER_VISIT * this.count;
  }

  /** Forgets all but the initial marking. */
  clear(): void {
    const { initial } = this.net;
    this.current.set(initial);
    let end = 0;
    for (let place = 0; place < initial.length; place++) if (initial[place] > 0) end = this.append(end, place);
    [this.starts, this.hashes, this.table] = [[0, end], [0], new Int32Array(32)];
    [this.count, this.currentId] = [1, 0];
    this.table[scrambled(0) & 31] = 1;
  }

  /** As `clear`, and gives up the room that it has grown to. */
  release(): void {
    const room = 16 * this.current.length;
    [this.places, this.tokens] = [new Int32Array(room), new Float64Array(room)];
    this.clear();
  }

  /** Any other call outdates it. */
  at(id: number): Float64Array {
    const { current, currentId, starts, places, tokens } = this;
    if (id === currentId) return current;
    for (let at = starts[currentId], end = starts[currentId + 1]; at < end; at++) current[places[at]] = 0;
    for (let at = starts[id], end = starts[id + 1]; at < end; at++) current[places[at]] = tokens[at];
    this.currentId = id;
    this.work += 2 * this.sizeOf(id);
    return current;
  }

  /** By place, the least and the most tokens in the markings so far. */
  ranges(): { min: number; max: number }[] {
    const { places, tokens, count } = this;
    const ranges = this.net.initial.map(() => ({ min: Infinity, max: 0, marked: 0 }));
    for (let at = 0; at < this.starts[count]; at++) {
      const range = ranges[places[at]];
      range.min = Math.min(range.min, tokens[at]);
      range.max = Math.max(range.max, tokens[at]);
      range.marked++;
    }
    return ranges.map(({ min, max, marked }) => ({ min: marked === count ? min : 0, max }));
  }

  /** Whether the first marking has at least the other's tokens in every place. */
  covers(id: number, other: number): boolean {
    const { starts, places, tokens } = this;
    const marking = this.at(id);
    let at = starts[other];
    while (at < starts[other + 1] && marking[places[at]] >= tokens[at]) at++;
    this.spend(2 * (at - starts[other]));
    return at === starts[other + 1];
  }

  spend(work: number): void {
    this.work += work;
    checkpoint(work / 256);
  }

  /** In no particular order. */
  enabled(id: number): number[] {
    const { starts, places, candidates } = this;
    const { transitions } = this.net;
    const marking = this.at(id);
    const enabled = candidates.always.filter((transition) => isEnabled(transitions[transition], marking));
    let tests = candidates.always.length;
    for (let at = starts[id]; at < starts[id + 1]; at++) {
      const some = candidates.byPlace[places[at]];
      for (const transition of some) if (isEnabled(transitions[transition], marking)) enabled.push(transition);
      tests += 1 + some.length;
    }
    for (const transition of enabled) this.wasEnabled[transition] = 1;
    this.spend(WORK_PER_VISIT + 8 * tests + 20 * enabled.length);
    return enabled;
  }

  /** Undefined if there is no room for it, or it has too many tokens. */
  successor(id: number, transition: number): number | undefined {
    this.spend(WORK_PER_VISIT + 2 * this.sizeOf(id));
    if (this.bytes > this.maxBytes / 2) return undefined;
    const [marking, arcs] = [this.at(id), this.net.transitions[transition]];
    fire(arcs, marking);
    const successor = isTooFull(arcs, marking) ? undefined : this.enter(id, transition);
    fire(arcs, marking, -1);
    return successor;
  }

  private sizeOf(id: number): number {
    return this.starts[id + 1] - this.starts[id];
  }

  /** Looks up `current`, to which the transition has just led from that marking. */
  private enter(from: number, transition: number): number {
    const { table, hashes, starts, current, count } = this;
    const arcs = this.net.transitions[transition];
    const hash = (hashes[from] + this.hashSteps[transition]) | 0;
    let size = this.sizeOf(from);
    for (const { place, change } of arcs) size += Number(current[place] !== 0) - Number(current[place] !== change);
    let slot = scrambled(hash) & (table.length - 1);
    for (; table[slot] !== 0; slot = (slot + 1) & (table.length - 1)) {
      const id = table[slot] - 1;
      if (hashes[id] === hash && this.sizeOf(id) === size && this.agrees(id)) return id;
    }
    let end = starts[count];
    if (end + size > this.places.length) this.grow();
    const { places } = this;
    for (let at = starts[from]; at < starts[from + 1]; at++)
      if (current[places[at]] !== 0) end = this.append(end, places[at]);
    for (const { place, change } of arcs) if (change !== 0 && current[place] === change) end = this.append(end, place);
    starts.push(end);
    hashes.push(hash);
    table[slot] = ++this.count;
    if (2 * this.count > table.length) this.rehash();
    return count;
  }

  /** Whether `current` has the marking's tokens in its marked places. */
  private agrees(id: number): boolean {
    const { starts, places, tokens, current } = this;
    for (let at = starts[id], end = starts[id + 1]; at < end; at++)
      if (current[places[at]] !== tokens[at]) return false;
    return true;
  }

  private append(end: number, place: number): number {
    this.places[end] = place;
    this.tokens[end] = this.current[place];
    return end + 1;
  }

  private grow(): void {
    const [places, tokens] = [new Int32Array(2 * this.places.length), new Float64Array(2 * this.tokens.length)];
    places.set(this.places);
    tokens.set(this.tokens);
    [this.places, this.tokens] = [places, tokens];
  }

  private rehash(): void {
    const table = new Int32Array(4 * this.table.length);
    for (let id = 0; id < this.count; id++) {
      let slot = scrambled(this.hashes[id]) & (table.length - 1);
      while (table[slot] !== 0) slot = (slot + 1) & (table.length - 1);
      table[slot] = id + 1;
    }
    this.table = table;
  }
}

/** The transitions to test in a marking: those of its marked places, and those that need no token. */
interface Candidates {
  readonly byPlace: readonly (readonly number[])[];
  readonly always: readonly number[];
}

/** Each transition goes to one of its inputs. Those that start marked, or that many share, are most often marked. */
function candidatesOf({ initial, transitions }: Net): Candidates {
  const ranks = initial.map((tokens): number => (tokens > 0 ? transitions.length : 0));
  for (const arcs of transitions) for (const { place, needs } of arcs) if (needs > 0) ranks[place]++;
  const [byPlace, always] = [initial.map((): number[] => []), [] as number[]];
  for (const [id, arcs] of transitions.entries()) {
    let best = -1;
    for (const { place, needs } of arcs) if (needs > 0 && (best < 0 || ranks[place] < ranks[best])) best = place;
    (best < 0 ? always : byPlace[best]).push(id);
  }
  return { byPlace, always };
}

/** What a search itself keeps of a marking, and does for it. */
const BYTES_PER_VISIT = 300;
const WORK_PER_VISIT = 200;
