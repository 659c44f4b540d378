import { entry } from "../../base/memo";
import type { Instances } from "../../compile/lower/instances";
import type { Variable } from "../../ir/expression";
import { type ChannelInstance, isRendezvous, type ProcessInstance, type ScopeInstance } from "../../ir/instance";
import type { StateVariable } from "../../system/variable";
import { Action, type Cell, type Family, type Naming } from "../action";
import { claimNamings } from "./claim";
import { type Axis, type Inference, PIDS } from "./inference";
import type { Population } from "./population";
import type { Row } from "./sorts";

/** A guess at how processes can be permuted. */
export interface Candidate {
  readonly action: Action;
  /** The agents that run the same code, in sets of two or more. */
  readonly groups: readonly (readonly number[])[];
}

/** Whose something is, and a name that is the same for its counterparts. */
interface Position {
  readonly name: string;
  readonly agents: readonly number[];
}

/** Turns what was inferred about a model's text into cells of its state. */
class CellBuilder {
  readonly pids: number[][];
  readonly groups: number[][];
  readonly cells: Cell[] = [];
  private readonly families = new Map<string, Family>();
  private readonly counters = new Map<ProcessInstance, Cell>();

  constructor(
    private readonly instances: Instances,
    private readonly population: Population,
    private readonly inference: Inference,
    private readonly goesByLength: boolean,
  ) {
    const { processes } = population;
    const [teams, kinds] = [new Map<number, number[]>(), new Map<string, number[][]>()];
    for (const { pid } of processes.toSorted((a, b) => a.processType - b.processType))
      entry(teams, inference.sorts.partners.find(pid), () => []).push(pid);
    for (const team of teams.values())
      entry(kinds, team.map((pid) => processes[pid].processType).join(), () => []).push(team);
    const groups = [...kinds.values()].filter(({ length }) => length > 1);
    this.pids = groups.flat();
    this.groups = groups.map((group) => group.map((team) => this.pids.indexOf(team)));
    for (const process of processes) {
      const { name, agents } = this.positionOf(process);
      const base = instances.codeOf(process, 0) - 1;
      this.counters.set(process, this.add(instances.counterOf(process), 0, { name: `${name} at`, agents }, { base }));
    }
    for (const scope of [instances.bare.globals, ...processes]) this.addScope(scope);
    if (instances.claim) this.addClaim(instances.claim);
    if (instances.last) this.add(instances.last, 0, { name: "last", agents: [] }, { namings: this.namingsOf(PIDS) });
  }

  private agentOf(pid: number): number {
    return this.pids.findIndex((team) => team.includes(pid));
  }

  private positionOf({ pid }: ProcessInstance): Position {
    const agent = this.agentOf(pid);
    if (agent < 0) return { name: `pid ${pid}`, agents: [] };
    const group = this.groups.findIndex((agents) => agents.includes(agent));
    return { name: `group ${group} part ${this.pids[agent].indexOf(pid)}`, agents: [agent] };
  }

  private namingsFrom(rows: readonly Row[]): Naming[] {
    const namings = rows.map((row) => new Map([...row].map(([pid, value]) => [this.agentOf(pid), value])));
    return namings.filter((naming) => !naming.has(-1));
  }

  private namingsOf(holder: string): Naming[] {
    return this.namingsFrom(this.inference.sorts.rowsOf(holder));
  }

  /** An array that only constants index, as in an option for each process, is taken to be like another of its length. */
  private namingsAlong({ holder, length }: Axis): Naming[] {
    const { inference, instances } = this;
    const own = this.namingsOf(holder).filter((naming) => [...naming.values()].every((at) => at >= 0 && at < length));
    if (own.length > 0 || !this.goesByLength) return own;
    const axes = instances.model.globals.variables.flatMap((variable) => inference.axesOf(variable));
    return (
      axes
        .map((axis) => (axis.length === length ? this.namingsOf(axis.holder) : []))
        .find(({ length }) => length > 0) ?? []
    );
  }

  /** Extends a position by the agent that the value names, or else by the value. */
  private step({ name, agents }: Position, namings: readonly Naming[], value: number): Position {
    for (const [index, naming] of namings.entries()) {
      for (const [agent, own] of naming)
        if (own === value) return { name: `${name} row ${index}`, agents: [...agents, agent] };
    }
    return { name: `${name} ${value}`, agents };
  }

  private elementsOf(owner: Position, variable: Variable): Position[] {
    let positions = [{ ...owner, name: `${owner.name} v${variable.id}` }];
    for (const axis of this.inference.axesOf(variable)) {
      const namings = this.namingsAlong(axis);
      positions = positions.flatMap((outer) =>
        Array.from({ length: axis.length }, (_, at) => this.step(outer, namings, at)),
      );
    }
    return positions;
  }

  private add(
    variable: StateVariable,
    element: number,
    { name, agents }: Position,
    { namings = [], isUsed, guard, base = 0 }: Partial<Family & Pick<Cell, "guard" | "base">> = {},
  ): Cell {
    const family = entry(this.families, name, () => ({ namings, isUsed }));
    const cell = {
      variable,
      slot: variable.firstSlot + element,
      family,
      agents,
      guard: family.namings.length > 0 ? guard : undefined,
      base,
    };
    this.cells.push(cell);
    return cell;
  }

  private addClaim(claim: ProcessInstance): void {
    const { instances, inference, groups } = this;
    const namings = claimNamings(claim.type, inference, (pid) => this.agentOf(pid), groups).map(
      (naming) => new Map([...naming].map(([agent, location]) => [agent, instances.codeOf(claim, location)])),
    );
    if (namings.length > 0) this.add(instances.counterOf(claim), 0, { name: "claim", agents: [] }, { namings });
  }

  private addScope(scope: ScopeInstance | ProcessInstance): void {
    const process = "pid" in scope ? scope : undefined;
    const owner = process ? this.positionOf(process) : { name: "", agents: [] };
    for (const [variable, cell] of scope.cells) {
      const stored = this.instances.variableOf(cell);
      if (stored?.storage !== "state" || this.population.fixed.has(stored)) continue;
      const names = this.namesIn(variable, process);
      for (const [element, position] of this.elementsOf(owner, variable).entries()) {
        if (position.agents.length > 0 || names.namings.length > 0) this.add(stored, element, position, names);
      }
    }
    for (const channel of scope.channels) if (!isRendezvous(channel)) this.addQueue(owner, channel);
  }

  private namesIn(variable: Variable, owner: ProcessInstance | undefined): Family & Pick<Cell, "guard"> {
    const { holders } = this.inference;
    const type = holders.userOf(variable);
    const user = owner ?? this.population.processes.find((process) => process.type === type);
    const guard = user && this.counters.get(user);
    if (!type || !user) return { namings: this.namingsOf(holders.ofValue(variable)), guard, isUsed: (at) => at !== 0 };
    const byLocation = new Map<number, Naming[]>();
    for (const location of this.instances.flowOf(user).storable) {
      const namings = holders.isLive(variable, { type, location })
        ? this.namingsOf(holders.ofValue(variable, { type, location }))
        : [];
      if (namings.length > 0) byLocation.set(location, namings);
    }
    const [namings = []] = [...byLocation.values()].sort((one, other) => other.length - one.length);
    return { namings, guard, isUsed: (at) => byLocation.has(at - 1) };
  }

  private addQueue(owner: Position, channel: ChannelInstance): void {
    const { holders } = this.inference;
    const { variable, element } = channel.declaration;
    let position = this.elementsOf(owner, variable)[element];
    if (position.agents.length === 0) {
      // Channels that are declared one by one belong to whoever has them as its own.
      const holder = holders.ofValue(variable);
      position = this.step({ name: `${holder} channel`, agents: [] }, this.namingsOf(holder), channel.number);
    }
    const { length, fields } = this.instances.queueOf(channel);
    const guard = this.add(length, 0, { ...position, name: `${position.name} length` });
    for (const [index, field] of fields.entries()) {
      const namings = this.namingsOf(holders.ofField(variable, index));
      for (let at = 0; at < field.count && (position.agents.length > 0 || namings.length > 0); at++) {
        const name = `${position.name} field ${index} ${at}`;
        this.add(field, at, { ...position, name }, { namings, guard, isUsed: (held) => held > at });
      }
    }
  }
}

/** The guesses to try, the likelier first. */
export function candidatesFor(instances: Instances, population: Population, inference: Inference): Candidate[] {
  const [plain, bold] = [false, true].map((goesByLength) => {
    const { pids, groups, cells } = new CellBuilder(instances, population, inference, goesByLength);
    return { action: new Action(pids, cells), groups };
  });
  const size = ({ action }: Candidate): number => action.cells.reduce((sum, { agents }) => sum + agents.length, 0);
  return size(bold) === size(plain) ? [plain] : [plain, bold];
}
