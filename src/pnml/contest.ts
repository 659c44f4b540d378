/** The property files of the Model Checking Contest. */

import type { Problems } from "../base/problems";
import type { SourceFile } from "../base/span";
import type { Model, Property } from "../ir/model";
import { atLeast, type Condition, combined, MAX_TOKENS, NET_CHECKS, scaled, truth } from "../ir/net";
import { applied, type NetFormula, type Vocabulary, type Word } from "./vocabulary";
import { childOf, type Element, readXml } from "./xml";

type Logic = "ltl" | "ctl";
type Read = { readonly formula: NetFormula; readonly text: string };
type Amount = { readonly weights: [number, number][]; readonly constant: number; readonly text: string };

const TEMPORAL = {
  globally: { letter: "G", ltl: "always", sign: "[]" },
  finally: { letter: "F", ltl: "eventually", sign: "<>" },
  next: { letter: "X", ltl: "next", sign: "X" },
  until: { letter: "U", ltl: "until", sign: "U" },
} as const;

const RESERVED = [...NET_CHECKS, "assertions", "acceptance", "progress", "refinement", "census"];

const isTemporal = (name: string): name is keyof typeof TEMPORAL => Object.hasOwn(TEMPORAL, name);
const isQuantifier = (name: string): boolean => name === "all-paths" || name === "exists-path";
const wordOf = (element: Element): Word => ({ text: element.text.trim(), span: element });
const spelt = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name));
const bracketed = ({ text }: Read): string => (/^\w+(\([^()]*\))?$/.test(text) ? text : `(${text})`);

function hasBareTemporal({ name, children }: Element): boolean {
  return children.some((child) => (isTemporal(child.name) && !isQuantifier(name)) || hasBareTemporal(child));
}

class FormulaReader {
  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly problems: Problems,
    private readonly logic: Logic,
  ) {}

  formula(element: Element): Read {
    const { name, children } = element;
    const made = (kind: Parameters<typeof applied>[0], parts: readonly Read[], text: string): Read => {
      const operands = parts.map(({ formula }) => formula);
      return { formula: applied(kind, operands, { text, span: element }), text };
    };
    if (name === "conjunction" || name === "disjunction") {
      const parts = children.map((child) => this.formula(child));
      const isAnd = name === "conjunction";
      return made(isAnd ? "and" : "or", parts, parts.map(bracketed).join(isAnd ? " && " : " || "));
    }
    if (name === "negation") {
      const part = this.formula(this.only(element));
      return made("not", [part], `!${bracketed(part)}`);
    }
    if (!isQuantifier(name) && !isTemporal(name)) {
      const { condition, text } = this.atom(element);
      return { formula: { kind: "condition", condition, text, span: element }, text };
    }
    const path = isQuantifier(name) ? this.only(element) : element;
    if (!isTemporal(path.name) || isQuantifier(name) !== (this.logic === "ctl"))
      this.problems.fatal(element, "this formula is neither LTL nor CTL");
    const { letter, ltl, sign } = TEMPORAL[path.name];
    const sides = letter === "U" ? ["before", "reach"].map((side) => this.child(path, side)) : [path];
    const parts = sides.map((side) => this.formula(this.only(side)));
    const inner = parts.map(bracketed).join(" U ");
    if (this.logic === "ltl") return made(ltl, parts, letter === "U" ? inner : `${sign} ${inner}`);
    const quantifier = name === "all-paths" ? "A" : "E";
    return made(
      `${quantifier}${letter}`,
      parts,
      letter === "U" ? `${quantifier}[${inner}]` : `${quantifier}${letter} ${inner}`,
    );
  }

  only(element: Element): Element {
    if (element.children.length !== 1) this.problems.fatal(element, `<${element.name}> must hold exactly one formula`);
    return element.children[0];
  }

  private child(element: Element, name: string): Element {
    return childOf(element, name) ?? this.problems.fatal(element, `this <${element.name}> has no <${name}>`);
  }

  private atom(element: Element): { readonly condition: Condition; readonly text: string } {
    const { name, children } = element;
    if (name === "true" || name === "false") return { condition: truth(name === "true"), text: name };
    if (name === "deadlock") return { condition: this.vocabulary.deadlock, text: name };
    if (name === "is-fireable") {
      const words = children.map(wordOf);
      const condition = combined(
        "any",
        words.map((word) => this.vocabulary.fireable(word)),
      );
      return { condition, text: words.map(({ text }) => `fireable(${spelt(text)})`).join(" || ") };
    }
    if (name === "place-bound")
      this.problems.fatal(
        element,
        "<place-bound> asks for a number, not a verdict; 'whorl stats' gives each place's bound",
      );
    if (name !== "integer-le") this.problems.fatal(element, `<${name}> is not supported in a formula`);
    if (children.length !== 2) this.problems.fatal(element, "<integer-le> must hold two numbers");
    const [left, right] = children.map((child) => this.amount(child));
    const condition = atLeast([...right.weights, ...scaled(left.weights, -1)], left.constant - right.constant);
    return { condition, text: `${left.text} <= ${right.text}` };
  }

  private amount(element: Element): Amount {
    if (element.name === "tokens-count") {
      const words = element.children.map(wordOf);
      const weights = words.map((word): [number, number] => [this.vocabulary.places.find(word) ?? 0, 1]);
      return { weights, constant: 0, text: words.map(({ text }) => spelt(text)).join(" + ") || "0" };
    }
    const { text } = wordOf(element);
    if (element.name !== "integer-constant")
      this.problems.fatal(element, `<${element.name}> is not supported as a number`);
    if (!/^-?\d+$/.test(text) || Math.abs(Number(text)) > MAX_TOKENS)
      this.problems.error(element, "this is not a whole number of at most 2^48");
    return { weights: [], constant: Number(text), text };
  }
}

export function readContestFile(
  file: SourceFile,
  model: Model,
  vocabulary: Vocabulary,
  problems: Problems,
): Property[] {
  const root = readXml(file, problems);
  const elements = root.children.filter(({ name }) => name === "property");
  if (elements.length === 0) problems.fatal(root, "this file holds no <property>");
  const ids = new Map<string, Element>();
  return elements.map((element) => {
    const [label, holder] = [childOf(element, "id"), childOf(element, "formula")];
    if (!label?.text.trim() || !holder) problems.fatal(element, "a <property> needs an <id> and a <formula>");
    const id = wordOf(label);
    const first = ids.get(id.text);
    if (first) problems.duplicate("the property", id, first);
    if (RESERVED.includes(id.text))
      problems.error(label, `'${id.text}' is the name of a built-in check; give the property another id`);
    ids.set(id.text, label);
    // `A X p` belongs to both logics, and means different things if the first marking is dead.
    const isLinear = holder.children[0]?.name === "all-paths" && (hasBareTemporal(holder) || id.text.includes("-LTL"));
    const logic = isLinear ? "ltl" : "ctl";
    const reader = new FormulaReader(vocabulary, problems, logic);
    const { formula, text } = reader.formula(isLinear ? reader.only(reader.only(holder)) : reader.only(holder));
    const { start, end } = element;
    return vocabulary.property(model, logic, id.text, { text, span: { file, start, end } }, formula);
  });
}
