import { checkpoint } from "../../base/limits";
import { constant, type Expression, type ScalarType } from "../../ir/expression";
import type { Model } from "../../ir/model";
import type { Observed } from "../../ir/refinement";
import { operands } from "../../ir/traverse";
import { MAX_MTYPE_NAMES } from "../check/size-limits";
import { binary, conditional } from "../lower/folding";
import type { Binding, Element } from "./mapping";
import { type Content, MtypeFlow } from "./mtype-flow";

/** A name that must equal no number has a value near this one: above it for the specification, below for the other. */
const FOREIGN = -(2 ** 30);
const TRUTH_NAMES: readonly [number, string][] = [
  [0, "false"],
  [1, "true"],
];

/** The specification's mtype names, with the values that they have in a mapping if the implementation lacks them. */
export function namesToLend({ mtypes }: Model): Map<string, number> {
  return new Map([...mtypes.values()].flat().map((name, index) => [name, FOREIGN + index + 1]));
}

export interface Remarks {
  /** The value cannot be compared soundly. */
  readonly refuse: (message: string) => void;
  readonly warn: (message: string) => void;
}

/** One observed value, while its translation is collected. */
interface Pair {
  readonly name: string;
  readonly wanted: Content;
  /** The names that the specification's value can have. */
  readonly names: readonly string[];
  readonly renumbered: Map<number, number>;
  readonly valueNames: Map<number, string>;
}

function isLent(expression: Expression): boolean {
  return expression.kind === "constant" && expression.name !== undefined && expression.value < 0;
}

function areSame(one: readonly string[], other: readonly string[]): boolean {
  return one.join() === other.join();
}

/** Pairs values of the two models. They number their mtypes as they please, so those are compared by name. */
export class Observer {
  private readonly given: MtypeFlow;
  private readonly wanted: MtypeFlow;
  private readonly ownNames: ReadonlySet<string>;

  /** @param macros The implementation's, with their texts. */
  constructor(
    private readonly implementation: Model,
    private readonly specification: Model,
    private readonly macros: ReadonlyMap<string, string>,
    private readonly remarks: Remarks,
  ) {
    this.given = new MtypeFlow(implementation);
    this.wanted = new MtypeFlow(specification);
    this.ownNames = new Set([...implementation.mtypes.values()].flat());
  }

  variable(binding: Binding, implementation: Expression): Observed {
    const { name, variable, read } = binding.element;
    this.checkPositions(binding, implementation);
    const label = binding.text ? `spec.${name}` : name;
    return { ...this.pair(name, read, variable.type, implementation), label };
  }

  /** The length of a buffered channel, and each field of each message that the specification's can hold. */
  channel(binding: Binding, given: Element): Observed[] {
    const wanted = binding.element;
    this.checkPositions(binding, given.read);
    const length = (channel: Expression): Expression => ({ kind: "channelStatus", query: "len", channel });
    const observed = [this.pair(`len(${wanted.name})`, length(wanted.read), undefined, length(given.read))];
    const { capacity = 0, fields = [] } = wanted.channel ?? {};
    for (let message = 0; message < capacity; message++) {
      fields.forEach(({ type }, field) => {
        const name = `${wanted.name}[${message}]${fields.length > 1 ? `[${field}]` : ""}`;
        const read = (channel: Expression): Expression => ({ kind: "messageField", channel, message, field });
        observed.push(this.pair(name, read(wanted.read), type, read(given.read), wanted.name));
      });
    }
    return observed;
  }

  /** Arrays are paired by position, which is wrong if names select their elements and are numbered apart. */
  private checkPositions({ element, byPosition }: Binding, implementation: Expression): void {
    if (!byPosition || !("reference" in implementation)) return;
    const given = this.given.indexedBy(implementation.reference.variable).flatMap((one) => this.given.namesOf(one));
    const wanted = this.wanted.indexedBy(element.variable).flatMap((one) => this.wanted.namesOf(one));
    if (wanted.some((name, index) => given.includes(name) && given[index] !== name)) {
      const [{ name }] = element.variable.path;
      this.remarks.refuse(
        `'${name}' is indexed by mtype names, which the two models number differently: declare them alike, or map each element`,
      );
    }
  }

  /** `name` is for traces, and `subject` for messages about the mapping. */
  private pair(
    name: string,
    read: Expression,
    type: ScalarType | undefined,
    value: Expression,
    subject = name,
  ): Observed {
    checkpoint(10);
    const wanted = this.wanted.of(read);
    const mtype = wanted.mtypes.at(0) ?? (type?.name === "mtype" ? (type.subtype ?? "") : undefined);
    const names = mtype === undefined ? [] : this.wanted.namesOf(mtype);
    const isNamed = wanted.named.size > 0 || type?.name === "mtype";
    const valueNames = new Map(isNamed ? names.map((one, index) => [index + 1, one]) : []);
    if (type?.name === "bool") for (const [number, truth] of TRUTH_NAMES) valueNames.set(number, truth);
    const pair = { name: subject, wanted, names, renumbered: new Map(), valueNames };
    const implementation = this.translated(value, pair);
    return { name, specification: read, implementation, renumbered: pair.renumbered, valueNames };
  }

  /** Each branch of a conditional is translated by itself, since they may differ in their mtypes. */
  private translated(value: Expression, pair: Pair): Expression {
    if (value.kind === "conditional") {
      this.checkLentNames(value.condition, pair);
      return conditional(
        value.condition,
        this.translated(value.whenTrue, pair),
        this.translated(value.whenFalse, pair),
      );
    }
    if (!isLent(value)) this.checkLentNames(value, pair);
    const given = this.given.of(value);
    const { wanted, names } = pair;
    if (names.length === 0 || given.mtypes.length === 0) return this.asNumber(value, given, pair);
    if (wanted.mtypes.length > 1 || given.mtypes.length > 1) {
      const model = wanted.mtypes.length > 1 ? "specification" : "implementation";
      return this.refuse(pair, `in the ${model} it can come from several mtypes, whose numbers overlap`);
    }
    const isWantedPure = wanted.computed.size === 0 && wanted.leastNumber > names.length;
    if (value.kind === "constant" && value.name !== undefined && (isWantedPure || names.includes(value.name)))
      return constant(this.numberOf(value.name, pair));

    const [mtype] = given.mtypes;
    const own = this.given.namesOf(mtype);
    if (!isLent(value) && areSame(own, names)) return value;
    if (!isWantedPure || given.computed.size > 0 || given.leastNumber <= own.length) {
      const what = (isWantedPure ? given : wanted).computed.size > 0 ? "is computed from names" : "holds numbers too";
      const where = isWantedPure ? "implementation" : "specification";
      return this.refuse(pair, `in the ${where} it ${what}, and the two models number their mtypes differently`);
    }
    return this.tagged(value, mtype, pair);
  }

  private refuse({ name }: Pair, reason: string): Expression {
    const advice = "keep it to the names of one mtype, or leave it out with --hide";
    this.remarks.refuse(`'${name}' cannot be compared by name: ${reason}; ${advice}`);
    return constant(0);
  }

  /** Where one side has no names, a name stands for its number in the model that declares it. */
  private asNumber(value: Expression, given: Content, { name, wanted, names }: Pair): Expression {
    const isNumberForName = given.mtypes.length === 0 && given.leastNumber <= names.length && wanted.named.size > 0;
    if (isNumberForName) {
      const rival = names.find((one, index) => {
        const number = Number(this.macros.get(one)?.replace(/[() ]/g, "") || Number.NaN);
        return !Number.isNaN(number) && number !== index + 1;
      });
      if (rival !== undefined) {
        this.remarks.refuse(
          `'${name}' cannot be compared by name: '${rival}' is a macro in the implementation, and an mtype with another number in the specification; make it an mtype in both`,
        );
      }
    }
    if (isNumberForName || (given.named.size > 0 && wanted.leastNumber < Infinity))
      this.remarks.warn(`'${name}' holds mtype names in one model and numbers in the other, so numbers are compared`);
    if (value.kind !== "constant" || !isLent(value)) return value;
    const numbers = [...this.specification.mtypes.values()].map((list) => list.indexOf(value.name ?? "") + 1);
    return constant(Math.max(...numbers));
  }

  /** Where the numbers of one of the implementation's mtypes are moved to. */
  private baseOf(mtype: string): number {
    return FOREIGN - (MAX_MTYPE_NAMES + 1) * ([...this.implementation.mtypes.keys()].indexOf(mtype) + 1);
  }

  /** The specification's number for a name, or one that it never has. */
  private numberOf(name: string, { names, valueNames }: Pair): number {
    if (names.includes(name)) return names.indexOf(name) + 1;
    const [mtype, own] = [...this.implementation.mtypes].find(([, list]) => list.includes(name)) ?? [];
    const lent = (): number => namesToLend(this.specification).get(name) ?? FOREIGN;
    const number = mtype === undefined || !own ? lent() : this.baseOf(mtype) + own.indexOf(name) + 1;
    valueNames.set(number, name);
    return number;
  }

  /** Moves the values that are names in either model out of the way, so that `renumbered` can tell their mtype. */
  private tagged(value: Expression, mtype: string, pair: Pair): Expression {
    const own = this.given.namesOf(mtype);
    const base = this.baseOf(mtype);
    const last = Math.max(own.length, pair.names.length);
    for (let number = 1; number <= last; number++) {
      const name = own.at(number - 1);
      const known = name === undefined ? base + number : this.numberOf(name, pair);
      pair.renumbered.set(base + number, known);
      pair.valueNames.set(base + number, name ?? String(number));
    }
    const isName = binary("&&", binary(">", value, constant(0)), binary("<=", value, constant(last)));
    return conditional(isName, binary("+", value, constant(base)), value);
  }

  /** A name that the implementation lacks has no number there. It can only be found to differ from other names. */
  private checkLentNames(part: Expression, pair: Pair): void {
    const isEquality = part.kind === "binary" && (part.operator === "==" || part.operator === "!=");
    const comparesNames = isEquality && operands(part).every((side) => this.given.of(side).named.size > 0);
    const used = part.kind === "constant" ? (part.computedFrom ?? [part.name ?? []].flat()) : [];
    const lent = used.find((name) => !this.ownNames.has(name));
    if (lent !== undefined) {
      this.remarks.refuse(
        `the mapping of '${pair.name}' uses '${lent}' as a number, but only the specification declares it; it can be the result, or be compared with an mtype`,
      );
    }
    for (const operand of operands(part))
      if (!((comparesNames || part.kind === "poll") && isLent(operand))) this.checkLentNames(operand, pair);
  }
}
