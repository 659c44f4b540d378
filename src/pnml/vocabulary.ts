import { entry } from "../base/memo";
import type { Problems } from "../base/problems";
import type { Span } from "../base/span";
import type { CtlFormula, LtlFormula } from "../ir/formula";
import type { Atom, Model, Property } from "../ir/model";
import { type Condition, combined, conditionKey, deadness, fireable, negation, truthOf } from "../ir/net";
import { netAtom } from "../ir/net-model";
import type { Node, ReadNet } from "./read-net";

export interface Word {
  readonly text: string;
  readonly span: Span;
}

/** A formula of either logic as it is read. Its largest parts without a temporal operator become its atoms. */
export type NetFormula =
  | { readonly kind: "condition"; readonly condition: Condition; readonly text: string; readonly span: Span }
  | { readonly kind: Exclude<(LtlFormula | CtlFormula)["kind"], "atom">; readonly operands: readonly NetFormula[] };

/** Finds the places or the transitions by id, or else by name. */
class Directory {
  /** What each is called in reports: its name, if that finds it. */
  readonly labels: readonly string[];
  private readonly byId: ReadonlyMap<string, number>;
  private readonly byName = new Map<string, number[]>();

  constructor(
    private readonly nodes: readonly Node[],
    private readonly noun: string,
    private readonly problems: Problems,
  ) {
    this.byId = new Map(nodes.map(({ id }, index) => [id, index]));
    for (const [index, { name }] of nodes.entries()) if (name) entry(this.byName, name, () => []).push(index);
    this.labels = nodes.map(({ id, name = id }) =>
      this.byName.get(name)?.length === 1 && !this.byId.has(name) ? name : id,
    );
  }

  has(text: string): boolean {
    return this.byId.has(text) || this.byName.has(text);
  }

  find(word: Word): number | undefined {
    const { text, span } = word;
    const named = this.byName.get(text) ?? [];
    const index = this.byId.get(text) ?? (named.length === 1 ? named[0] : undefined);
    if (index !== undefined) {
      if (named.length > 0 && !named.includes(index))
        this.problems.warn(
          span,
          `'${text}' is taken as a ${this.noun}'s id, though it is also the name of '${this.nodes[named[0]].id}'`,
        );
      return index;
    }
    if (named.length === 0) return this.problems.unknown(word, `the net has no ${this.noun} '${text}'`, this.labels);
    const ids = named.slice(0, 4).map((one) => this.nodes[one].id);
    return this.problems.error(
      span,
      `several ${this.noun}s are named '${text}'; use an id, such as ${ids.join(" or ")}`,
    );
  }
}

/** What a formula can say of a net. */
export class Vocabulary {
  readonly places: Directory;
  readonly transitions: Directory;
  private readonly cases: Condition[][] = [];
  private readonly atoms = new Map<Condition, Atom>();
  private dead: Condition | undefined;

  constructor(
    private readonly read: ReadNet,
    problems: Problems,
  ) {
    this.places = new Directory(read.places, "place", problems);
    this.transitions = new Directory(read.transitions, "transition", problems);
  }

  get deadlock(): Condition {
    this.dead ??= deadness(this.read.net);
    return this.dead;
  }

  fireable(transition: Word): Condition {
    const { net, origins } = this.read;
    if (this.cases.length === 0) {
      for (const [id, origin] of origins.entries()) {
        this.cases[origin] ??= [];
        this.cases[origin].push(fireable(net.transitions[id]));
      }
    }
    return combined("any", this.cases[this.transitions.find(transition) ?? -1] ?? []);
  }

  property(model: Model, kind: "ltl" | "ctl", check: string, { text, span }: Word, read: NetFormula): Property {
    const atoms: Atom[] = [];
    const numbers = new Map<string, number>();
    const convert = (part: NetFormula): object => {
      if (part.kind === "condition") {
        const value = truthOf(part.condition);
        if (value !== undefined) return { kind: String(value) };
        const { text, span } = part;
        const make = (): Atom => netAtom(model, part.condition, text, span);
        const add = (): number => atoms.push({ ...entry(this.atoms, part.condition, make), text, span }) - 1;
        // Texts may look alike, and the key of a deadlock is as long as the net.
        const key = part.condition === this.dead ? "" : `${conditionKey(part.condition)} ${part.text}`;
        return { kind: "atom", index: entry(numbers, key, add) };
      }
      const [left, right] = part.operands.map(convert);
      if (part.kind !== "EX" && part.kind !== "AX")
        return right ? { kind: part.kind, left, right } : { kind: part.kind, operand: left };
      // The engines let a dead marking repeat. That makes a difference only to these two.
      const dead = convert({ kind: "condition", condition: this.deadlock, text: "deadlock", span });
      const next = { kind: part.kind, operand: left };
      return part.kind === "AX"
        ? { kind: "or", left: dead, right: next }
        : { kind: "and", left: { kind: "not", operand: dead }, right: next };
    };
    // Whoever read it has made sure that each operator belongs to the logic.
    return { kind, check, span, text, atoms, formula: convert(read) } as Property;
  }
}

/** Applies an operator, and keeps what has no temporal operator as one condition, with this text. */
export function applied(
  kind: Exclude<NetFormula["kind"], "condition">,
  operands: readonly NetFormula[],
  word: Word,
): NetFormula {
  const conditions = operands.flatMap((operand) => (operand.kind === "condition" ? operand.condition : []));
  const [first] = conditions;
  if (conditions.length === operands.length) {
    const { text, span } = word;
    if (kind === "not") return { kind: "condition", condition: negation(first), text, span };
    if (kind === "and" || kind === "or")
      return { kind: "condition", condition: combined(kind === "and" ? "all" : "any", conditions), text, span };
  }
  if (operands.length <= 2)
    return operands.length === 1 && (kind === "and" || kind === "or") ? operands[0] : { kind, operands };
  const half = operands.length >> 1;
  const halves = [operands.slice(0, half), operands.slice(half)];
  const textOf = (some: readonly NetFormula[]): string =>
    some.map((one) => (one.kind === "condition" ? `(${one.text})` : "")).join(kind === "and" ? " && " : " || ");
  return { kind, operands: halves.map((some) => applied(kind, some, { span: word.span, text: textOf(some) })) };
}
