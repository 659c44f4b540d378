import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { Definition, Scope } from "./definitions";
import type { Reading, Use } from "./walker";

export function membersOf(owner: Definition | undefined, areLabels: boolean): Definition[] {
  return [...(owner?.members ?? [])].filter(({ kind }) => (kind === "label") === areLabels);
}

/** What may follow `base.`, `base@` or `base:`. Undefined if the base does not say. */
export function membersAfter(bases: readonly Definition[], sign: string, globals: Scope): Definition[] | undefined {
  const owners = bases.flatMap((base) => {
    if (sign === ".") return globals.names.get(base.type ?? "") ?? [];
    return base.kind === "proctype" ? base : [];
  });
  return owners.length > 0 ? owners.flatMap((owner) => membersOf(owner, sign === "@")) : undefined;
}

/** Gives the uses of one reading their meanings. */
export class Resolver {
  private readonly known = new Map<Use, readonly Definition[]>();
  /** The scopes in which each macro and inline is used. */
  private readonly pastedInto = new Map<Definition, Set<Scope>>();
  private readonly freeNames = new Map<Scope, Map<string, readonly Definition[]>>();
  private readonly membersByName = new Map<string, Definition[]>();

  constructor(private readonly reading: Reading) {
    for (const { word, scope } of reading.uses) {
      for (const pasted of reading.macros.get(word.text) ?? [reading.globals.names.get(word.text)]) {
        if (pasted?.kind === "macro" || pasted?.kind === "inline") {
          entry(this.pastedInto, pasted, () => new Set()).add(scope);
        }
      }
    }
    for (const { declares } of reading.occurrences.all()) {
      if (declares?.owner) entry(this.membersByName, declares.name, () => []).push(declares);
    }
  }

  /** Asked in the order of the uses, so that a base is known before what follows it. */
  meaningsOf(use: Use): readonly Definition[] {
    checkpoint();
    return entry(this.known, use, () => this.resolve(use));
  }

  private resolve({ word: { text }, scope, after, base }: Use): readonly Definition[] {
    const { macros, globals } = this.reading;
    const visible = scope.lookup(text);
    if (visible?.kind === "placeholder") return [visible];
    const macro = macros.get(text);
    if (macro) return macro;
    const members = base && membersAfter(this.meaningsOf(base), after, globals);
    if (members) return members.filter(({ name }) => name === text);
    if (after === "." || after === "@") {
      // The base is a parameter of a macro or an inline, so any namesake may be meant.
      return this.membersByName.get(text)?.filter(({ kind }) => kind === (after === "." ? "field" : "label")) ?? [];
    }
    const free = entry(this.freeNames, scope, () => new Map<string, readonly Definition[]>());
    const isLabel = after === "goto";
    return entry(free, `${text} ${isLabel}`, () => this.seenFrom(scope, text, isLabel));
  }

  /** What the name means in the scope or, if that is pasted, wherever it ends up. */
  private seenFrom(start: Scope, text: string, isLabel: boolean): Definition[] {
    const found = new Set<Definition>();
    const scopes = new Set([start]);
    for (const scope of scopes) {
      checkpoint();
      const { owner } = scope;
      const visible = isLabel ? undefined : scope.lookup(text);
      const namesakes = visible ? [] : (this.membersByName.get(text) ?? []);
      const members = namesakes.filter((one) => owner?.members.has(one) && (one.kind === "label") === isLabel);
      // A typedef's scope has no outer one, because its fields may have the names of globals.
      const global = owner?.kind === "type" ? this.reading.globals.names.get(text) : undefined;
      const here = global ? [global] : visible ? [visible] : members;
      for (const definition of here) found.add(definition);
      if (!owner || here.some((definition) => definition.owner)) continue;
      for (const outer of this.pastedInto.get(owner) ?? []) scopes.add(outer);
    }
    return [...found];
  }
}
