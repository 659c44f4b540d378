import type { IntegerType } from "../ir/expression";
import { type Domain, fullDomain } from "../ir/intervals";

/** An array of slots, each of which holds one integer and is 0 at first. A value is cut to the type when stored. */
export interface StateVariable {
  /** Unique in the system, and the same whenever the model is lowered. */
  readonly name: string;
  /** Counted from 0 in order of declaration, as the slots are. */
  readonly id: number;
  readonly firstSlot: number;
  readonly count: number;
  readonly type: IntegerType;
  /** The values that it is sure to stay within. */
  readonly domain: Domain;
  /**
   * Only "state" variables tell states apart. A "scratch" one is 0 when a step begins and lasts until it ends.
   * A "temporary" one is written before it is read, with no `resume` or `merge` in between.
   */
  readonly storage: "state" | "scratch" | "temporary";
  /**
   * A "control" value (a location) or a "name" (a channel) selects among cases and has no order, so bounds list such
   * values one by one. A "length" counts the elements of a queue.
   */
  readonly role: "data" | "control" | "name" | "length";
  /** For the elements of a queue: those from this variable's value on are 0. */
  readonly lengthIn?: StateVariable;
  /** The same for all variables that come from one declaration, such as one local in several processes. */
  readonly declared: string;
  /** Whether those are expected to hold the same values. */
  readonly alike: boolean;
  /** The process that it belongs to. Of one process's instances at most one is alive, and the others' variables are 0. */
  readonly owner?: {
    readonly process: number;
    readonly instance?: string;
    /** For an instance: the values of the process's counter at which it is alive. */
    readonly presence?: { readonly counter: StateVariable; readonly holds: (value: number) => boolean };
  };
}

export type VariableDeclaration = Pick<StateVariable, "name" | "type"> &
  Partial<Omit<StateVariable, "id" | "firstSlot">>;

/**
 * A guess at the values that each variable takes; one without an entry is always 0. Whoever relies on it must check
 * each assignment against it. A domain need not have the 0 that `clear` leaves, or that is there at first.
 */
export type Bounds = ReadonlyMap<StateVariable, Domain>;

/** The variables of a system. It grows as lazy commands are made. */
export class VariableTable {
  readonly all: StateVariable[] = [];
  /** By slot. */
  readonly owners: StateVariable[] = [];

  declare(declaration: VariableDeclaration): StateVariable {
    const { name, type, count = 1, domain = fullDomain(type), storage = "state", role = "data" } = declaration;
    const { lengthIn, declared = name, alike = true, owner } = declaration;
    const [id, firstSlot] = [this.all.length, this.owners.length];
    const variable = { name, id, firstSlot, count, type, domain, storage, role, lengthIn, declared, alike, owner };
    this.all.push(variable);
    for (let element = 0; element < count; element++) this.owners.push(variable);
    return variable;
  }
}

/** The elements that can be in use: a queue has no more than its length's bounds allow. */
export function elementsWithin(bounds: Bounds, variable: StateVariable): number {
  if (!bounds.has(variable)) return 0;
  return variable.lengthIn ? Math.min(variable.count, bounds.get(variable.lengthIn)?.high ?? 0) : variable.count;
}
