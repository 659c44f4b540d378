import type { Problems } from "../../base/problems";
import type { Span } from "../../base/span";
import type { Name } from "../syntax/ast";
import type { Storage, Structure } from "./data-types";

export type Meaning =
  | { readonly kind: "variable"; readonly storage: Storage }
  | { readonly kind: "mtype"; readonly value: number }
  | { readonly kind: "typedef"; readonly structure: Structure }
  | { readonly kind: "proctype" }
  /** Its declaration was refused. Uses of it are not reported as well. */
  | { readonly kind: "faulty" };

export const PREDEFINED_NAMES: readonly string[] = ["_", "_pid", "_nr_pr", "_last", "_priority", "timeout", "np_"];

/** The names declared at the top level, or between one pair of braces. */
export class Names {
  private readonly declared = new Map<string, { readonly span: Span; readonly meaning: Meaning }>();

  constructor(private readonly outer?: Names) {}

  /** Promela lets no name hide another, so a name from an outer scope is a duplicate too. */
  declare(name: Name, meaning: Meaning, problems: Problems): void {
    const first = this.find(name.text);
    if (first) problems.duplicate("the name", name, first.span);
    else if (PREDEFINED_NAMES.includes(name.text)) problems.error(name.span, `'${name.text}' is a predefined name`);
    else this.define(name, meaning);
  }

  /** For a name that the user did not declare here, and that may hide another. */
  define({ text, span }: Name, meaning: Meaning): void {
    this.declared.set(text, { span, meaning });
  }

  /** A label may be repeated in other blocks, but cannot have the name of anything else. */
  checkLabel(label: Name, problems: Problems): void {
    const first = this.find(label.text);
    if (first) problems.duplicate("the name", label, first.span);
  }

  declaresHere(text: string): boolean {
    return this.declared.has(text);
  }

  lookup(text: string): Meaning | undefined {
    return this.find(text)?.meaning;
  }

  *visible(): Iterable<string> {
    for (let scope: Names | undefined = this; scope; scope = scope.outer) yield* scope.declared.keys();
  }

  private find(text: string): { readonly span: Span; readonly meaning: Meaning } | undefined {
    for (let scope: Names | undefined = this; scope; scope = scope.outer) {
      const entry = scope.declared.get(text);
      if (entry) return entry;
    }
    return undefined;
  }
}
