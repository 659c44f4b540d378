import type { Model, Transition } from "../ir/model";
import type { Miss } from "../machine/machine";
import { guessDomain } from "./domains";
import { likelyProcesses, processesAfterMiss } from "./processes";
import type { Domain, ProcessKey, Shape } from "./shape";
import { buildSystem, type Cell, processKeyName, type System, scopeOf } from "./system";
import { ValueAnalysis } from "./values";

interface Evidence {
  readonly values: Set<number>;
  misses: number;
}

/** A statement that has not run yet is taken to write any value that it can, unless there are more than this. */
const MAX_FORESEEN_VALUES = 16;

/**
 * Keeps the current guess. It starts with every cell at its full width, which small searches never improve on.
 * A search that proves large is sampled, and starts again with just the bits that its values need.
 */
export class ShapeLearner {
  private processes = new Map<string, ProcessKey>();
  private readonly created = new Set<string>();
  /** By family, or by name for a cell without one. */
  private readonly evidence = new Map<string, Evidence>();
  private narrow = false;
  private mayDiverge = false;
  private maxFanOut = 1024;
  private maxLoopStates = 4096;

  constructor(private readonly model: Model) {
    this.addProcesses(likelyProcesses(model));
  }

  get isNarrow(): boolean {
    return this.narrow;
  }

  sawValue(cell: Cell, value: number): void {
    this.evidenceFor(cell).values.add(value);
  }

  sawProcess(key: ProcessKey): void {
    this.created.add(processKeyName(key));
  }

  /** From now on, guess from what has been seen. */
  startNarrowing(hasRun: (processType: number, transition: Transition) => boolean): void {
    this.narrow = true;
    // Processes that nobody was seen to start stay in if their type was not seen at all: they are just late.
    const seenTypes = new Set([...this.created].map((name) => this.processes.get(name)?.processType));
    this.processes = new Map(
      [...this.processes].filter(([name, key]) => this.created.has(name) || !seenTypes.has(key.processType)),
    );
    const system = buildSystem(this.model, this.shape());
    for (const process of system.processes) {
      const analysis = new ValueAnalysis(system, process);
      for (const transition of process.type.transitions) {
        const { action } = transition;
        if (action.kind !== "assign" || !action.target) continue;
        const { variable } = action.target;
        const cell = scopeOf(system, process, variable).cells.get(variable);
        const { min, max } = analysis.of(action.value);
        if (!cell || max - min >= (hasRun(process.processType, transition) ? 1 : MAX_FORESEEN_VALUES)) continue;
        for (let value = min; value <= max; value++) this.sawValue(cell, value);
      }
    }
  }

  learn(miss: Miss): void {
    switch (miss.kind) {
      case "fanOut":
        this.maxFanOut *= 4;
        return;
      case "loopStates":
        this.maxLoopStates *= 2;
        return;
      case "process":
        this.addProcesses(processesAfterMiss(this.model, [...this.processes.values()], miss));
        return;
      case "value": {
        const cell = this.cells(this.wideSystem()).find(({ name }) => name === miss.cell);
        if (!cell) {
          this.mayDiverge = true;
          return;
        }
        this.sawValue(cell, miss.value);
        this.evidenceFor(cell).misses++;
      }
    }
  }

  shape(): Shape {
    const domains = new Map<string, Domain>(this.mayDiverge ? [["diverged", { low: 0, high: 1 }]] : []);
    for (const cell of this.narrow ? this.cells(this.wideSystem()) : []) {
      const evidence = this.evidence.get(cell.family ?? cell.name);
      if (!evidence && cell.family === undefined) continue;
      const guess = guessDomain(cell, evidence?.values ?? new Set(), 2 ** (evidence?.misses ?? 0) - 1);
      domains.set(cell.name, guess);
    }
    return this.shapeWith(domains);
  }

  private shapeWith(domains: ReadonlyMap<string, Domain>): Shape {
    const { maxFanOut, maxLoopStates } = this;
    return { processes: [...this.processes.values()], domains, maxFanOut, maxLoopStates };
  }

  private wideSystem(): System {
    return buildSystem(this.model, this.shapeWith(new Map()));
  }

  private cells(system: System): Cell[] {
    const variables = [system.globals, ...system.processes].flatMap(({ cells }) => [...cells.values()]);
    return [...variables, ...system.channels.flatMap(({ length, fields }) => [length, ...fields])];
  }

  private evidenceFor(cell: Cell): Evidence {
    const key = cell.family ?? cell.name;
    let evidence = this.evidence.get(key);
    if (!evidence) {
      evidence = { values: new Set(), misses: 0 };
      this.evidence.set(key, evidence);
    }
    return evidence;
  }

  private addProcesses(keys: readonly ProcessKey[]): void {
    for (const { pid, processType, channelBase } of keys) {
      const key = { pid, processType, channelBase };
      this.processes.set(processKeyName(key), key);
    }
  }
}
