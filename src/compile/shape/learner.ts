import { buildSystem, type Cell, cellsOf, DIVERGED_CELL, processKeyName, type System } from "../../ir/instance";
import type { Model } from "../../ir/model";
import type { Miss } from "../../machine/machine";
import { Evidence } from "./evidence";
import { type Foresight, foresee } from "./foresee";
import { type Lessons, narrowDomains } from "./narrowing";
import { likelyProcesses, processesAfterMiss, processesAround } from "./processes";
import { FIRST_MAX_FAN_OUT, FIRST_MAX_LOOP_STATES } from "./room";
import type { Domain, ExpansionRoom, ProcessKey, Shape } from "./shape";

const FIRST_SPECULATIVE_TRANSITIONS = 2000;
/** Processes that never come cost a narrow layout bits, and its reduction precision, so it first bears some misses. */
const PATIENCE = 3;

/**
 * Keeps the current guess. It starts with every cell at its full width, which small searches never improve on.
 * A search that proves large is sampled, and starts again with just the bits that its values need.
 */
export class ShapeLearner {
  private processes = new Map<string, ProcessKey>();
  private created = new Set<string>();
  private seen = new Evidence();
  private lessons: Lessons = { misses: new Map(), trustsForesight: false };
  private foresight: Foresight | undefined;
  private wordsFor: ((shape: Shape) => number) | undefined;
  private processMisses = 0;
  private speculations = 0;
  private mayDiverge = false;
  private maxFanOut = FIRST_MAX_FAN_OUT;
  private maxLoopStates = FIRST_MAX_LOOP_STATES;

  /** @param started The process types that the initial processes are expected to start, in order. */
  constructor(
    readonly model: Model,
    started?: readonly number[],
  ) {
    this.addProcesses(likelyProcesses(model, started));
  }

  /** A learner for another simplification of the model, which starts with this one's processes. */
  forModel(model: Model): ShapeLearner {
    const heir = new ShapeLearner(model);
    heir.processes = new Map(this.processes);
    heir.created = new Set(this.created);
    return heir;
  }

  /** The same, but narrow from the start. This one must be narrow, and have sampled all that the other stores. */
  narrowForModel(model: Model, wordsFor: (shape: Shape) => number): ShapeLearner {
    const heir = this.forModel(model);
    heir.seen = this.seen.copy();
    heir.lessons = { ...this.lessons, misses: new Map(this.lessons.misses) };
    heir.mayDiverge = this.mayDiverge;
    heir.wordsFor = wordsFor;
    return heir;
  }

  get isNarrow(): boolean {
    return this.wordsFor !== undefined;
  }

  get room(): ExpansionRoom {
    return { maxFanOut: this.maxFanOut, maxLoopStates: this.maxLoopStates };
  }

  sawValue(cell: Cell, value: number): void {
    this.seen.add(cell, value);
  }

  sawProcess(key: ProcessKey): void {
    this.created.add(processKeyName(key));
  }

  /** From now on, guess from what has been seen. `wordsFor` gives the size of a state under a shape. */
  startNarrowing(wordsFor: (shape: Shape) => number): void {
    this.wordsFor = wordsFor;
    // A process that nobody was seen to start stays in if its type was not seen at all: it is just late.
    const seenTypes = new Set([...this.created].map((name) => this.processes.get(name)?.processType));
    this.processes = new Map(
      [...this.processes].filter(([name, key]) => this.created.has(name) || !seenTypes.has(key.processType)),
    );
  }

  /** Goes back to full widths, but keeps what it has seen. */
  sampleAgain(): void {
    this.wordsFor = undefined;
  }

  resetRoom(): void {
    this.maxFanOut = FIRST_MAX_FAN_OUT;
    this.maxLoopStates = FIRST_MAX_LOOP_STATES;
  }

  learn(miss: Miss): void {
    if (miss.kind === "fanOut") this.maxFanOut *= 4;
    else if (miss.kind === "loopStates") this.maxLoopStates *= 2;
    else if (miss.kind === "process") this.makeRoomFor(miss);
    else if (miss.cell === DIVERGED_CELL) this.mayDiverge = true;
    else {
      const cell = cellsOf(this.wideSystem()).find(({ name }) => name === miss.cell);
      if (!cell) throw new Error(`there is no cell ${miss.cell}`);
      this.learnValue(cell, miss.value);
    }
  }

  shape(): Shape {
    const { wordsFor } = this;
    if (!wordsFor) return this.shapeWith(new Map());
    const system = this.wideSystem();
    this.foresight = foresee(system, this.seen);
    return this.shapeWith(
      narrowDomains(system, this.foresight, this.lessons, (domains) => wordsFor(this.shapeWith(domains))),
    );
  }

  private learnValue(cell: Cell, value: number): void {
    const { lessons } = this;
    const likely = [...(this.foresight?.likely.of(cell) ?? [])];
    const wasLikely = likely.some((other) => other <= value) && likely.some((other) => other >= value);
    this.seen.add(cell, value);
    if (wasLikely && !lessons.trustsForesight) lessons.trustsForesight = true;
    else lessons.misses.set(cell.declared, 1 + (lessons.misses.get(cell.declared) ?? 0));
  }

  private makeRoomFor(missed: ProcessKey): void {
    const contested = [...this.processes.values()].some(({ pid }) => pid === missed.pid);
    const likely = processesAfterMiss(this.model, [...this.processes.values()], missed);
    this.addProcesses(likely);
    // A loop of `run`s above all known pids is already met with a geometric guess.
    if (likely.length > 1 && !contested) return;
    const isImpatient = ++this.processMisses > PATIENCE;
    if (!isImpatient && (this.isNarrow || !contested)) return;
    // Doubling keeps the number of compilations logarithmic.
    const scale = 2 ** this.speculations++;
    const allowance = { transitions: FIRST_SPECULATIVE_TRANSITIONS * scale, pids: 4 * (scale - 1) };
    this.addProcesses(processesAround(this.model, [...this.processes.values()], missed, allowance));
  }

  private shapeWith(guessed: ReadonlyMap<string, Domain>): Shape {
    const domains = this.mayDiverge ? new Map([...guessed, [DIVERGED_CELL, { low: 0, high: 1 }]]) : guessed;
    return { processes: [...this.processes.values()], domains, ...this.room };
  }

  private wideSystem(): System {
    return buildSystem(this.model, this.shapeWith(new Map()));
  }

  private addProcesses(keys: readonly ProcessKey[]): void {
    for (const { pid, processType, channelBase } of keys) {
      const key = { pid, processType, channelBase };
      this.processes.set(processKeyName(key), key);
    }
  }
}
