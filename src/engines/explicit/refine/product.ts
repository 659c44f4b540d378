import { copyWords } from "../../../base/words";
import type { Translation } from "../../../ir/refinement";
import { ClaimClass, type Machine, type MachineCode, NO_MOVER, Status } from "../../../machine/machine";
import { NO_STATES, type Specification } from "./specification";

/**
 * The implementation in step with the sets of a specification, as a machine whose claim ends when the set is empty.
 * A state is the implementation's words and one more: the set's number.
 *
 * With `liveness`, a state is marked, as `~set`, if the step to it changed nothing observed although the specification
 * must move on. Only marked states count for cycles, and a fair cycle of them is stuttering that is not allowed.
 */
export class RefinementProduct implements Machine {
  readonly code: MachineCode;
  readonly successors: Int32Array;
  readonly movers: Uint8Array;
  readonly batchLimit: number;
  readonly status = new Int32Array(1);
  readonly enabled: Int32Array;
  /** The implementation's words in a state. */
  private readonly width: number;

  constructor(
    private readonly implementation: Machine,
    private readonly specification: Specification,
    private readonly translate: Translation,
    private readonly liveness: boolean,
  ) {
    const { code, batchLimit } = implementation;
    const words = code.words + 1;
    // The implementation may fill its whole buffer from one state.
    const maxFanOut = batchLimit + code.maxFanOut;
    this.width = code.words;
    this.code = { ...code, words, maxFanOut, valueStarts: Int32Array.from([...code.valueStarts, 1]) };
    this.batchLimit = batchLimit;
    this.successors = new Int32Array((batchLimit + maxFanOut) * words);
    this.movers = new Uint8Array(batchLimit + maxFanOut);
    this.enabled = new Int32Array(code.enabledWords);
  }

  start(): number {
    const { implementation, specification } = this;
    const started = implementation.start() > 0;
    this.status[0] = started ? 0 : Status.ClaimEnded;
    if (!started) return 0;
    const values = this.observe(implementation.successors, 0);
    return this.append(0, implementation.successors, 0, values ? specification.startWith(values) : NO_STATES, NO_MOVER);
  }

  expand(states: Int32Array, offset: number, first: number): number {
    const { implementation, specification, width } = this;
    const tag = states[offset + width];
    this.status[0] = tag === NO_STATES ? Status.ClaimEnded : 0;
    if (tag === NO_STATES) return first;
    const set = tag < 0 ? ~tag : tag;
    const mustMoveOn = this.liveness && !specification.mayRest(set);
    const count = implementation.expandFully(states, offset, 0);
    this.status[0] |= implementation.status[0] & Status.RunTimeError;
    for (let word = 0; word < this.enabled.length; word++) this.enabled[word] = implementation.enabled[word];
    if (count === 0 && mustMoveOn) return this.append(first, states, offset, ~set, NO_MOVER);
    let end = first;
    for (let index = 0; index < count; index++) {
      const values = this.observe(implementation.successors, index * width);
      const next = values ? specification.follow(set, values) : NO_STATES;
      const marked = mustMoveOn && next === set ? ~set : next;
      end = this.append(end, implementation.successors, index * width, marked, implementation.movers[index]);
    }
    return end;
  }

  expandFully(states: Int32Array, offset: number, first: number): number {
    return this.expand(states, offset, first);
  }

  classify(states: Int32Array, offset: number): number {
    return states[offset + this.width] < 0 ? ClaimClass.Accepting | ClaimClass.MayCycle : 0;
  }

  probe(states: Int32Array, offset: number): Int32Array {
    return this.implementation.probe(states, offset);
  }

  /** The mapped values, or undefined if one is a run-time error. Valid until the next call. */
  observe(states: Int32Array, offset: number): Int32Array | undefined {
    const { status } = this.implementation;
    status[0] = 0;
    const values = this.probe(states, offset);
    this.translate(values);
    return status[0] & Status.RunTimeError ? undefined : values;
  }

  setOf(state: Int32Array): number {
    const tag = state[this.width];
    return tag < 0 ? ~tag : tag;
  }

  private append(index: number, source: Int32Array, offset: number, tag: number, mover: number): number {
    const { successors, width } = this;
    const place = index * (width + 1);
    copyWords(source, offset, successors, place, width);
    successors[place + width] = tag;
    this.movers[index] = mover;
    return index + 1;
  }
}
