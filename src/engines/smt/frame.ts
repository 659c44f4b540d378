import { entry } from "../../base/memo";
import type { FlatState, Rule } from "../../system/flat/flat-system";
import { ANY_VALUE } from "../../system/flat/terms";
import type { Formula, Solver } from "../solver";
import { Encoding } from "./encoding";
import type { Formulas } from "./formulas";
import type { OpenSystem } from "./open-system";

/** A state of an open system in the solver, with inputs of its own. */
export class Frame extends Encoding {
  private readonly inputs: Map<number, Formula>;

  constructor(
    readonly make: Formulas,
    readonly system: OpenSystem,
    readonly values: ReadonlyMap<number, Formula>,
  ) {
    const inputs = new Map<number, Formula>();
    super(make, (slot) => values.get(slot) ?? entry(inputs, slot, () => make.variable()));
    this.inputs = inputs;
  }

  /** Any state, once `isInDomain` is asserted. */
  static unknown(make: Formulas, system: OpenSystem): Frame {
    const variable = (slot: number): Formula => {
      const values = system.listed.get(slot);
      return values ? make.oneOf(values) : make.variable(system.readers.get(slot));
    };
    return new Frame(make, system, new Map(system.slots.map((slot) => [slot, variable(slot)])));
  }

  static known(make: Formulas, system: OpenSystem, state: FlatState): Frame {
    return new Frame(make, system, new Map(system.slots.map((slot) => [slot, make.constant(state[slot])])));
  }

  /** Each slot is within the range on which the system's terms rely, and has one of its listed values. */
  isInDomain(): Formula {
    const { make, system } = this;
    const ranges = [...system.readers].map(([slot, range]) => make.within(this.slots(slot), range));
    for (const slot of system.inputs) ranges.push(make.within(this.slots(slot), ANY_VALUE));
    return make.all([...ranges, ...system.domain.map((fact) => this.truth(fact))]);
  }

  is(state: FlatState): Formula {
    const { make } = this;
    return make.all([...this.values].map(([slot, value]) => make.equal(value, make.constant(state[slot]))));
  }

  after({ writes }: Rule): Frame {
    const values = new Map(this.values);
    for (const { slot, value } of writes) values.set(slot, this.number(value));
    return new Frame(this.make, this.system, values);
  }

  /** The state after the one rule whose flag is set, or the same state if none is. Guards are not tested. */
  afterOne(rules: readonly Rule[], flags: readonly Formula[]): Frame {
    const values = new Map(this.values);
    for (const [at, { writes }] of rules.entries()) {
      for (const { slot, value } of writes) {
        values.set(slot, this.make.conditional(flags[at], this.number(value), values.get(slot) as Formula));
      }
    }
    return new Frame(this.make, this.system, values);
  }

  /** The state and the inputs in the solver's solution. */
  read(solver: Solver, slots: ReadonlyMap<number, Formula> = this.values): FlatState {
    const state = this.system.initial[0].slice();
    const entries = [...slots, ...this.inputs];
    for (const [at, value] of solver.values(entries.map(([, formula]) => formula)).entries())
      state[entries[at][0]] = value;
    return state;
  }

  readInputs(solver: Solver): FlatState {
    return this.inputs.size === 0 ? this.system.initial[0] : this.read(solver, new Map());
  }
}

/** Any one step from the frame. What it assumes is added to `constraints`. */
export function anyStep(frame: Frame, constraints: Formula[]): Frame {
  const { make, system } = frame;
  const { commands } = system;
  const flags = make.alternatives(commands.length);
  constraints.push(make.any(flags), ...commands.map(({ guard }, at) => make.implies(flags[at], frame.truth(guard))));
  return frame.afterOne(commands, flags);
}

/** The same state in new variables, so that formulas do not get deeper with each step. */
export function renamed(frame: Frame, constraints: Formula[]): Frame {
  const { make, system } = frame;
  const fresh = Frame.unknown(make, system);
  for (const [slot, value] of frame.values) constraints.push(make.equal(fresh.slots(slot), value));
  return fresh;
}
