/** Flat terms in the model's own names. */

import { entry } from "../../base/memo";
import { statementPosition } from "../../base/span";
import type { Instances } from "../../compile/lower/instances";
import { elementName } from "../../ir/expression";
import { isRendezvous, type ProcessInstance, type ScopeInstance } from "../../ir/instance";
import { equationOf, type FlatTerm, isTruth, joinedBy, slotsRead, valueIn } from "../../system/flat/terms";
import type { StateVariable } from "../../system/variable";
import { cutOf, linearOf } from "./linear";
import type { OpenSystem } from "./open-system";

/** From the loosest to the tightest, as in Promela. */
const PRECEDENCE = [
  ["||"],
  ["&&"],
  ["|"],
  ["^"],
  ["&"],
  ["==", "!="],
  ["<", "<="],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "%"],
];
const [CONJUNCTION, TIGHTEST] = [1, PRECEDENCE.length];

export class Wording {
  private readonly names = new Map<number, string>();
  /** For the slot of a pid, the words for each of its values. */
  private readonly places = new Map<number, Map<number, { process: string; place: string }>>();

  constructor(
    private readonly instances: Instances,
    private readonly system: OpenSystem,
  ) {
    this.nameScope(instances.bare.globals, "");
    if (instances.last) this.names.set(instances.last.firstSlot, "_last");
    const found = [...system.listed].flatMap(([slot, codes]) => {
      const { role, owner } = system.variables[slot];
      if (role !== "control" || !owner) return [];
      this.places.set(slot, new Map());
      return codes.flatMap((code) => {
        const place = instances.placeOf(owner.process, code);
        return place ? { slot, code, ...place } : [];
      });
    });
    const processes = new Set([...instances.initial, ...found.map(({ process }) => process)]);
    const nameOf = ({ type, pid }: ProcessInstance): string =>
      [...processes].some((other) => other.type === type && other.pid !== pid) ? `${type.name}[${pid}]` : type.name;
    for (const process of processes) this.nameScope(process, `${nameOf(process)}:`);
    for (const { slot, code, process, location } of found) {
      const { labels, span } = process.type.locations[location];
      const { line, column } = statementPosition(span);
      // The statements that a `select` or a `for` stands for share their place.
      const before = process.type.locations.slice(0, location).filter((other) => other.span === span).length;
      const position = `${line}:${column}${"'".repeat(before)}`;
      this.places.get(slot)?.set(code, { process: nameOf(process), place: labels.at(0) ?? position });
    }
  }

  /** Those that have the same premise are joined. */
  facts(facts: readonly FlatTerm[]): string[] {
    const { terms } = this.system;
    const byPremise = new Map<string, FlatTerm[]>();
    for (const fact of facts) {
      const bySlot = new Map<number | undefined, FlatTerm[]>();
      for (const part of this.alternativesOf(fact)) entry(bySlot, this.listedSlotOf(part), () => []).push(part);
      const sides = [...bySlot]
        .sort(([a], [b]) => this.rank(a) - this.rank(b))
        .map(([, parts]) => terms.any(parts))
        .filter((side) => this.text(side) !== "false");
      const conclusion = sides.pop() ?? terms.false;
      const premise = sides.map((side) => this.text(terms.not(side), CONJUNCTION)).join(" && ");
      entry(byPremise, premise, () => []).push(conclusion);
    }
    return [...byPremise]
      .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
      .flatMap(([premise, conclusions]) => {
        if (premise === "") return conclusions.map((one) => this.text(one));
        return `${premise} -> ${this.text(terms.all(conclusions))}`;
      });
  }

  /** It is put in brackets if it binds less tightly than `least`. */
  text(term: FlatTerm, least = 0): string {
    if (term.kind === "constant") return `${term.value}`;
    const listed = this.listedSlotOf(term);
    if (listed !== undefined) return this.among(listed, term, least);
    if (term.kind === "slot") return this.nameOf(term.slot);
    if (term.kind === "conditional") {
      return `(${this.text(term.condition)} -> ${this.text(term.whenTrue)} : ${this.text(term.whenFalse)})`;
    }
    const { operator, left, right } = term;
    if (operator === "==" && right === this.system.terms.false && isTruth(left) && !cutOf(left))
      return `!${this.text(left, TIGHTEST)}`;
    const level = PRECEDENCE.findIndex((operators) => operators.includes(operator));
    // Few people know how the operators on bits bind.
    const inner = ["&", "|", "^", "<<", ">>"].includes(operator) ? TIGHTEST : level;
    let text: string;
    if (operator === "+" || operator === "-") text = this.sum(term);
    else if (operator === "&&" || operator === "||") {
      const parts = this.merged(joinedBy(operator, term), operator);
      text = parts.map((part) => this.text(part, CONJUNCTION + Number(operator === "||"))).join(` ${operator} `);
    } else text = `${this.text(left, inner)} ${operator} ${this.text(right, inner + 1)}`;
    return level < least ? `(${text})` : text;
  }

  /** The conditions on each listed slot become one. */
  private merged(conditions: readonly FlatTerm[], operator: "&&" | "||"): FlatTerm[] {
    const groups = new Map<number | FlatTerm, FlatTerm[]>();
    for (const one of conditions) entry(groups, this.listedSlotOf(one) ?? one, () => []).push(one);
    return [...groups.values()].map((group) => this.system.terms.all(group, operator));
  }

  /** A process is at one location at a time, so those with the same factor are added up as a set. */
  private sum(term: FlatTerm): string {
    const groups = new Map<string | FlatTerm, { parts: FlatTerm[]; factor: number }>();
    let constant = 0;
    for (const [part, factor] of linearOf(term)) {
      const place = equationOf(part)?.term;
      if (part.kind === "constant") constant = (constant + Math.imul(part.value, factor)) | 0;
      else if (place?.kind === "slot" && this.places.has(place.slot)) {
        entry(groups, `${place.slot} ${factor}`, () => ({ parts: [], factor })).parts.push(part);
      } else entry(groups, part, () => ({ parts: [part], factor: 0 })).factor += factor;
    }
    const texts = [...groups.values()].map(({ parts, factor }) => {
      const text = this.text(
        parts.length > 1 ? this.system.terms.any(parts) : parts[0],
        TIGHTEST - Number(Math.abs(factor) === 1),
      );
      return ` ${factor < 0 ? "-" : "+"} ${Math.abs(factor) === 1 ? "" : `${Math.abs(factor)} * `}${text}`;
    });
    if (constant !== 0) texts.push(` ${constant < 0 ? "-" : "+"} ${Math.abs(constant)}`);
    return texts.join("").replace(/^ (\+ |(-) )/, "$2") || "0";
  }

  private alternativesOf(term: FlatTerm): FlatTerm[] {
    const { terms } = this.system;
    return joinedBy("||", term).flatMap((part) => {
      const denied =
        part.kind === "binary" && part.operator === "==" && part.right === terms.false ? joinedBy("&&", part.left) : [];
      return denied.length > 1 ? denied.map((one) => terms.not(one)) : part;
    });
  }

  /** Locations come first, and data last. */
  private rank(slot: number | undefined): number {
    return slot === undefined ? 2 : Number(!this.places.has(slot));
  }

  private listedSlotOf(term: FlatTerm): number | undefined {
    const slots = isTruth(term) ? slotsRead([term]) : [];
    return slots.length === 1 && this.system.listed.has(slots[0]) ? slots[0] : undefined;
  }

  /** A condition on one listed slot, by the values for which it is true or by the others, whichever are fewer. */
  private among(slot: number, condition: FlatTerm, least: number): string {
    const all = this.system.listed.get(slot) ?? [];
    const wanted = all.filter((value) => valueIn({ [slot]: value, length: slot + 1 }, condition));
    if (wanted.length === 0 || wanted.length === all.length) return `${wanted.length > 0}`;
    const places = this.places.get(slot);
    const isNegated = places
      ? wanted.includes(0) || (2 * wanted.length > all.length + 2 && !all.includes(0))
      : 2 * wanted.length > all.length;
    const values = isNegated ? all.filter((value) => !wanted.includes(value)) : wanted;
    if (!places) {
      const name = this.nameOf(slot);
      if (this.system.variables[slot].type.bits === 1) return values[0] === 1 ? name : `!${name}`;
      const text = values
        .map((value) => `${name} ${isNegated ? "!=" : "=="} ${value}`)
        .join(isNegated ? " && " : " || ");
      return least > (values.length > 1 ? 0 : CONJUNCTION) ? `(${text})` : text;
    }
    const byProcess = new Map<string, string[]>();
    for (const { process, place } of values.flatMap((value) => places.get(value) ?? []))
      entry(byProcess, process, () => []).push(place);
    const texts = [...byProcess].map(([process, own]) => {
      const sorted = own.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
      return `${process}@${sorted.length > 1 ? `{${sorted.join(", ")}}` : sorted[0]}`;
    });
    return `${isNegated ? "!" : ""}${texts.length > 1 ? `(${texts.join(" || ")})` : texts[0]}`;
  }

  /** The few slots that the model has no name for, such as the point inside a long atomic sequence, keep their own. */
  private nameOf(slot: number): string {
    return this.names.get(slot) ?? `_${this.system.variables[slot].name}`;
  }

  private nameScope({ cells, channels }: ScopeInstance, prefix: string): void {
    const name = (stored: StateVariable | undefined, text: (element: number) => string): void => {
      for (let at = 0; stored && at < stored.count; at++) this.names.set(stored.firstSlot + at, text(at));
    };
    for (const [variable, cell] of cells)
      name(this.instances.variableOf(cell), (at) => prefix + elementName(variable, at));
    for (const channel of channels.filter((one) => !isRendezvous(one))) {
      const { length, fields } = this.instances.queueOf(channel);
      const own = prefix + elementName(channel.declaration.variable, channel.declaration.element);
      name(length, () => `len(${own})`);
      for (const [index, field] of fields.entries())
        name(field, (at) => `${own}.message[${at}]${fields.length > 1 ? `[${index}]` : ""}`);
    }
  }
}
