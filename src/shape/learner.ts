import type { Model } from "../ir/model";
import type { Miss } from "../machine/machine";
import { Evidence } from "./evidence";
import { narrowDomains } from "./narrowing";
import { likelyProcesses, processesAfterMiss, processesInAnyOrder } from "./processes";
import type { Domain, ExpansionRoom, ProcessKey, Shape } from "./shape";
import { buildSystem, type Cell, cellsOf, DIVERGED_CELL, processKeyName, type System } from "./system";

export const FIRST_MAX_FAN_OUT = 1024;
export const FIRST_MAX_LOOP_STATES = 4096;

/**
 * Keeps the current guess. It starts with every cell at its full width, which small searches never improve on.
 * A search that proves large is sampled, and starts again with just the bits that its values need.
 */
export class ShapeLearner {
  private processes = new Map<string, ProcessKey>();
  private readonly created = new Set<string>();
  private readonly seen = new Evidence();
  private readonly misses = new Map<string, number>();
  private wordsFor: ((shape: Shape) => number) | undefined;
  private mayDiverge = false;
  private maxFanOut = FIRST_MAX_FAN_OUT;
  private maxLoopStates = FIRST_MAX_LOOP_STATES;

  /** @param started The process types that the initial processes are expected to start, in order. */
  constructor(
    private readonly model: Model,
    started?: readonly number[],
  ) {
    this.addProcesses(likelyProcesses(model, started));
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

  learn(miss: Miss): void {
    if (miss.kind === "fanOut") this.maxFanOut *= 4;
    else if (miss.kind === "loopStates") this.maxLoopStates *= 2;
    else if (miss.kind === "process") this.makeRoomFor(miss);
    else if (miss.cell === DIVERGED_CELL) this.mayDiverge = true;
    else {
      const cell = cellsOf(this.wideSystem()).find(({ name }) => name === miss.cell);
      if (!cell) throw new Error(`there is no cell ${miss.cell}`);
      this.seen.add(cell, miss.value);
      this.misses.set(cell.declared, 1 + (this.misses.get(cell.declared) ?? 0));
    }
  }

  shape(): Shape {
    const { wordsFor } = this;
    if (!wordsFor) return this.shapeWith(new Map());
    return this.shapeWith(
      narrowDomains(this.wideSystem(), this.seen, this.misses, (domains) => wordsFor(this.shapeWith(domains))),
    );
  }

  private makeRoomFor(missed: ProcessKey): void {
    const known = [...this.processes.values()];
    this.addProcesses(processesAfterMiss(this.model, known, missed));
    // Processes that never come would cost a narrow layout bits, and its reduction precision.
    const contested = known.some(({ pid }) => pid === missed.pid);
    if (contested && !this.isNarrow) this.addProcesses(processesInAnyOrder(this.model, known));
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
