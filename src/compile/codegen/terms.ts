import { entry } from "../../base/memo";
import { mayBe } from "../../ir/intervals";
import type { Command } from "../../system/command";
import type { Cases } from "../../system/lazy";
import type { Specialiser } from "../../system/specialise";
import { isTest, partsOf, type Term, type TermOf, ZERO } from "../../system/term";
import type { Layout } from "../layout/layout";
import type { Field } from "../layout/packing";
import { code, type Operand, rawCode, readCode, setRawCode } from "./fields";
import type { Program } from "./program";

/** A term with more parts than this gets a function of its own, which all its uses share. */
const MAX_INLINED_PARTS = 48;
const MAX_TABLE = 4096;

/** What all the printers of one program share. */
export interface Printing {
  readonly program: Program;
  readonly specialiser: Specialiser;
  readonly layout: Layout;
}

/** A switch as the code sees it. */
export interface Dispatch<Branch> {
  /** Gives the key. */
  readonly selector: string;
  /** The keys that lead to each branch. */
  readonly branches: ReadonlyMap<Branch, readonly number[]>;
  /** If the selector cannot fail and its keys are small: the branch for each key, or a gap. */
  readonly byKey?: readonly (Branch | undefined)[];
}

/** A condition that holds where `passes[key]` does. */
export function keyTest(program: Program, selector: string, passes: readonly boolean[]): string {
  const keys = passes.flatMap((pass, key) => (pass ? key : []));
  if (keys.length === 0 || keys.length === passes.length) return `${keys.length > 0}`;
  if (keys.length === 1) return `(${selector} === ${keys[0]})`;
  if (keys.length === passes.length - 1) return `(${selector} !== ${passes.indexOf(false)})`;
  if (passes.length < 32) return `((${keys.reduce((mask, key) => mask | (1 << key), 0)} >> ${selector} & 1) !== 0)`;
  return `(${program.table(passes.map(Number))}[${selector}] !== 0)`;
}

/** Branches with the same code share it, since V8 compiles a function again whenever more of its code first runs. */
export function switchCode<Branch>(
  { selector, branches }: Dispatch<Branch>,
  print: (branch: Branch) => string,
): string {
  const bodies = new Map<string, (readonly number[])[]>();
  for (const [branch, keys] of branches) entry(bodies, print(branch), () => []).push(keys);
  const ordered = [...bodies]
    .map(([body, keys]) => ({ body, keys: keys.flat() }))
    .sort((one, other) => one.keys.length - other.keys.length);
  const cases = ordered.map(({ body, keys }, index) => {
    const labels = index === ordered.length - 1 ? "default:" : keys.map((key) => `case ${key}:`).join(" ");
    return `${labels} {\n${body}\n} break;`;
  });
  return `switch (${selector}) {\n${cases.join("\n")}\n}`;
}

/**
 * Prints specialised terms. One that fails sets `bad` and gives 0, a safe index, and its command checks `bad` before
 * it changes anything. Throwing instead would lose the state's other steps.
 */
export class TermPrinter {
  private readonly sizes = new Map<Term, number>();

  /** @param tester Gives the name of a function that returns 1 if the command is executable. */
  constructor(
    private readonly printing: Printing,
    private readonly tester: (command: Command) => string,
  ) {}

  operand(term: Term): Operand {
    return term.kind === "constant" ? term.value : this.value(term);
  }

  /** Code for a 32-bit integer. */
  value(term: Term): string {
    if (this.sizeOf(term) <= MAX_INLINED_PARTS) return this.inline(term);
    // Its inline code may call a helper of its own.
    return this.helper(term, () => `return ${this.inline(term)};`, "whole");
  }

  /** Code for a boolean. */
  condition(term: Term): string {
    if (term.kind === "constant") return `${term.value !== 0}`;
    return (this.sizeOf(term) <= MAX_INLINED_PARTS && this.test(term)) || `(${this.value(term)} !== 0)`;
  }

  /** A location is switched on as it is stored. */
  dispatch<Branch>(node: { readonly on: Term; readonly cases: Cases<Branch> }): Dispatch<Branch> {
    const { specialiser } = this.printing;
    const { on } = node;
    const field = on.kind === "read" && on.index === ZERO ? this.printing.layout.fields.get(on.variable) : undefined;
    const branches = specialiser.branches(node);
    if (field?.listed) {
      const keys = new Map(field.listed.map((value, key) => [value, key]));
      const keyed = [...branches].map(([branch, values]): [Branch, number[]] => [
        branch,
        values.map((value) => keys.get(value) ?? 0),
      ]);
      return {
        selector: rawCode(field),
        branches: new Map(keyed),
        byKey: field.listed.map((value) => node.cases(value)),
      };
    }
    const values = specialiser.valuesOf(on);
    const isSmall = values.min >= 0 && values.max < MAX_TABLE && !specialiser.mayFail(on);
    const byKey = isSmall
      ? Array.from({ length: values.max + 1 }, (_, key) => (mayBe(values, key) ? node.cases(key) : undefined))
      : undefined;
    return { selector: this.value(on), branches, byKey };
  }

  fieldOf({ variable }: Pick<TermOf<"read">, "variable">): Field {
    const field = this.printing.layout.fields.get(variable);
    if (!field) throw new Error(`${variable.name} has no field`);
    return field;
  }

  /** A part that is large enough for a function counts as one. */
  private sizeOf(term: Term): number {
    if (term.kind === "constant" || term.kind === "switch") return 1;
    let size = this.sizes.get(term);
    if (size === undefined) {
      size = partsOf(term).reduce(
        (sum, part) => sum + (this.sizeOf(part) > MAX_INLINED_PARTS ? 1 : this.sizeOf(part)),
        1,
      );
      this.sizes.set(term, size);
    }
    return size;
  }

  private helper(term: Term, body: () => string, prefix = "term"): string {
    const { program } = this.printing;
    return `${program.define(program.nameOf(prefix, term), [], body)}()`;
  }

  /** Boolean code for a term that is naturally a test. */
  private test(term: Term): string | undefined {
    if (term.kind === "switch") {
      const { selector, byKey } = this.dispatch(term);
      if (!byKey?.every((branch) => !branch || branch.kind === "constant")) return undefined;
      return keyTest(
        this.printing.program,
        selector,
        byKey.map((branch) => branch !== undefined && branch !== ZERO),
      );
    }
    if (term.kind === "unary" && term.operator === "!") return `(!${this.condition(term.operand)})`;
    if (term.kind !== "binary" || !isTest(term)) return undefined;
    const { operator, left, right } = term;
    if (operator === "&&" || operator === "||") return `(${this.condition(left)} ${operator} ${this.condition(right)})`;
    if (operator === "!=" && right === ZERO) return this.condition(left);
    return `(${this.value(left)} ${operator}${operator === "==" || operator === "!=" ? "=" : ""} ${this.value(right)})`;
  }

  private inline(term: Term): string {
    const { program } = this.printing;
    if (isTest(term)) return `(${this.test(term)} ? 1 : 0)`;
    switch (term.kind) {
      case "constant":
        return code(term.value);
      case "read":
        return readCode(program, this.fieldOf(term), this.operand(term.index));
      case "unary":
        return `(${term.operator}${this.value(term.operand)} | 0)`;
      case "binary":
        return this.arithmetic(term);
      case "conditional":
        return `(${this.condition(term.condition)} ? ${this.value(term.whenTrue)} : ${this.value(term.whenFalse)})`;
      case "checked":
        return `((t = ${this.value(term.value)}) >>> 0 < ${term.limit} ? t : (bad = 1, 0))`;
      case "fails":
        return this.helper(
          term,
          () => `const outer = bad;\nbad = 0;\n${this.value(term.operand)};\nt = bad; bad = outer;\nreturn t;`,
        );
      case "switch":
        return this.selection(term);
      case "find":
        return this.helper(term, () => this.search(term));
      case "enabled":
        return this.helper(term, () => {
          const isAsking = `${program.constant(`new Uint8Array(1) /* ${program.nameOf("term", term)} */`)}[0]`;
          return `if (bad !== 0 || ${isAsking} !== 0) return 0;\n${isAsking} = 1;\nt = ${this.tester(term.command)}();\n${isAsking} = 0;\nreturn t;`;
        });
      case "sum":
      case "any":
        throw new Error("the term is not specialised");
    }
  }

  private arithmetic({ operator, left, right }: TermOf<"binary">): string {
    const [a, b] = [this.value(left), this.value(right)];
    if (operator === "*") return `imul(${a}, ${b})`;
    const { specialiser } = this.printing;
    if ((operator === "/" || operator === "%") && mayBe(specialiser.valuesOf(right), 0))
      return `(${a} ${operator} (${b} || (bad = 1)) | 0)`;
    return "+-/%".includes(operator) ? `(${a} ${operator} ${b} | 0)` : `(${a} ${operator} ${b})`;
  }

  private selection(term: TermOf<"switch">): string {
    const { program } = this.printing;
    const { selector, byKey } = this.dispatch(term);
    const constants = byKey?.flatMap((branch = ZERO) => (branch.kind === "constant" ? branch.value : []));
    if (constants && constants.length === byKey?.length) {
      const others = new Set(constants.filter((value) => value !== 0));
      return others.size === 1
        ? `(${this.test(term)} ? ${code([...others][0])} : 0)`
        : `${program.table(constants)}[${selector}]`;
    }
    const call = this.helper(term, () => switchCode(this.dispatch(term), (branch) => `return ${this.value(branch)};`));
    const mayCount =
      byKey &&
      keyTest(
        program,
        selector,
        byKey.map((branch = ZERO) => branch !== ZERO),
      );
    return mayCount && mayCount !== "true" ? `(${mayCount} ? ${call} : 0)` : call;
  }

  private search({ index, count, test }: TermOf<"find">): string {
    const field = this.fieldOf({ variable: index });
    return `const outer = ${rawCode(field)}, count = ${this.value(count)};
let i = 0;
for (; i < count; i++) {\n${setRawCode(field, 0, "i")}\nif (${this.condition(test)}) break;\n}
${setRawCode(field, 0, "outer")}
return i;`;
  }
}
