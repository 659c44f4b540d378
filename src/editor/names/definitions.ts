import { entry } from "../../base/memo";
import type { Span } from "../../base/span";

/** A placeholder is a parameter of a macro or an inline. */
export type NameKind =
  | ("variable" | "channel" | "parameter" | "field" | "mtype" | "type" | "label")
  | ("proctype" | "inline" | "macro" | "placeholder" | "property");

/** One place where a name is declared, however often a macro or an inline repeats it. */
export interface Definition {
  readonly kind: NameKind;
  readonly name: string;
  readonly span: Span;
  /** The whole declaration, with any body. */
  readonly extent: { readonly start: number; end: number };
  /** The declaration on one line, without a body. */
  detail: string;
  /** The name of a variable's or a field's type. */
  readonly type?: string;
  readonly owner?: Definition;
  /** Fields, or locals and labels from every block. */
  readonly members: Set<Definition>;
}

/** A name in the text. Within a macro or an inline it can mean something else at each use. */
export interface Occurrence {
  readonly span: Span;
  readonly meanings: Set<Definition>;
  declares?: Definition;
}

export class Scope {
  readonly names = new Map<string, Definition>();

  /** `owner` is the process, typedef, property, inline or macro that it is part of. */
  constructor(
    readonly outer?: Scope,
    readonly owner?: Definition,
  ) {}

  lookup(name: string): Definition | undefined {
    return this.names.get(name) ?? this.outer?.lookup(name);
  }

  /** Its text is pasted elsewhere, and sees the names that are declared there. */
  get isPasted(): boolean {
    return this.owner?.kind === "macro" || this.owner?.kind === "inline";
  }
}

/** The occurrences of names, by their places in the files. */
export class Occurrences {
  private readonly byFile = new Map<string, Map<number, Occurrence>>();

  find({ file, start }: Span): Occurrence | undefined {
    return this.byFile.get(file.path)?.get(start);
  }

  add(span: Span, meanings: Iterable<Definition>): Occurrence {
    const inFile = entry(this.byFile, span.file.path, () => new Map<number, Occurrence>());
    const occurrence = entry(inFile, span.start, (): Occurrence => ({ span, meanings: new Set() }));
    for (const meaning of meanings) occurrence.meanings.add(meaning);
    return occurrence;
  }

  /** Gives the definition that is there already, if the place has been read before. */
  declare(definition: Omit<Definition, "members">): Definition {
    const occurrence = this.add(definition.span, []);
    occurrence.declares ??= { ...definition, members: new Set() };
    occurrence.meanings.add(occurrence.declares);
    return occurrence.declares;
  }

  /** In text order. */
  in(path: string): Occurrence[] {
    return [...(this.byFile.get(path)?.values() ?? [])].sort((a, b) => a.span.start - b.span.start);
  }

  all(): Occurrence[] {
    return [...this.byFile.keys()].flatMap((path) => this.in(path));
  }
}
