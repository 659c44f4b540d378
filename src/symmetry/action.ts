import { entry } from "../base/memo";
import type { StateVariable } from "../system/variable";

/**
 * An agent is what a permutation moves: one process, or several that belong together, such as a client and its own
 * server. Agents are numbered from 0, and agent a goes to `permutation[a]`.
 */
export type Permutation = readonly number[];

/** The values that stand for some agents, such as their pids or the numbers of their channels. By agent. */
export type Naming = ReadonlyMap<number, number>;

/** Slots that have the same meaning for different agents, such as one local variable, or the elements of `flag[N]`. */
export interface Family {
  /** The namings that its values may come from. No value is in two. */
  readonly namings: readonly Naming[];
  /**
   * Given the value of a cell's `guard`, whether the cell is in use. An unused one, such as a dead variable or a free
   * place in a queue, holds a 0 that names nobody.
   */
  readonly isUsed?: (guard: number) => boolean;
}

/** A slot that a permutation may move, or whose value it may rename. */
export interface Cell {
  readonly variable: StateVariable;
  readonly slot: number;
  readonly family: Family;
  /** Whose it is: nobody's, one agent's, or a pair's, as `vote[i][j]` is. */
  readonly agents: readonly number[];
  /** A location or a length, which names no agent. */
  readonly guard?: Cell;
  /** Locations are numbered from another start in each process. Values other than 0 are relative to this. */
  readonly base: number;
}

export function relative({ base }: Cell, value: number): number {
  return value === 0 ? 0 : value - base;
}

/**
 * How permutations act on states. The value of a cell goes to the cell of the same family that belongs to the permuted
 * agents, and is renamed if it is in use. All other slots stay as they are. Any such description is safe to try, as
 * nothing rests on it before the prover has accepted it.
 */
export class Action {
  readonly bySlot: ReadonlyMap<number, Cell>;
  private readonly byFamily = new Map<Family, Map<string, Cell>>();

  /** @param pids By agent. Those of two agents that are exchanged correspond in order. */
  constructor(
    readonly pids: readonly (readonly number[])[],
    readonly cells: readonly Cell[],
  ) {
    this.bySlot = new Map(cells.map((cell) => [cell.slot, cell]));
    for (const cell of cells) entry(this.byFamily, cell.family, () => new Map()).set(cell.agents.join(), cell);
  }

  /** -1 for a process that belongs to none. */
  agentOf(pid: number): number {
    return this.pids.findIndex((own) => own.includes(pid));
  }

  movedPid(permutation: Permutation, pid: number): number {
    const agent = this.agentOf(pid);
    return agent < 0 ? pid : this.pids[permutation[agent]][this.pids[agent].indexOf(pid)];
  }

  movedCell(permutation: Permutation, { family, agents }: Cell): Cell | undefined {
    return this.byFamily.get(family)?.get(agents.map((agent) => permutation[agent]).join());
  }
}

/** The new value for each that names an agent. Undefined unless that is a permutation of those values. */
export function renaming(permutation: Permutation, { namings }: Family): Map<number, number> | undefined {
  const renamed = new Map<number, number>();
  for (const naming of namings) {
    for (const [agent, value] of naming) {
      const image = naming.get(permutation[agent]);
      if (image === undefined || renamed.has(value)) return undefined;
      renamed.set(value, image);
    }
  }
  return renamed;
}

/** Takes each of the agents to the next, and the last to the first. */
export function rotation(agentCount: number, agents: readonly number[]): Permutation {
  const permutation = Array.from({ length: agentCount }, (_, agent) => agent);
  for (const [index, agent] of agents.entries()) permutation[agent] = agents[(index + 1) % agents.length];
  return permutation;
}

/** The states within the bounds in which each of some slots has one of the listed values. */
export type Box = ReadonlyMap<number, readonly number[]>;

/** Where symmetry is claimed. Steps that start processes one after another are not symmetric, and lie outside it. */
export interface Region {
  /** No step leads out of their union, unless it escapes. In the first, all agents are alive. */
  readonly boxes: readonly Box[];
  /** Values that slots are hoped never to have. A search that meets one must start again. */
  readonly escapes: Box;
}
