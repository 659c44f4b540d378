import type { Token } from "../promela/preprocess/token";
import { FORMULA_WORDS, KEYWORD_NOTES } from "./keywords";
import type { Definition, NameKind, Scope } from "./names/definitions";
import type { NameIndex, Place } from "./names/name-index";
import { membersAfter, membersOf } from "./names/resolve";

export interface Completion {
  readonly label: string;
  readonly kind: NameKind | "keyword";
  readonly detail: string;
}

const DIRECTIVES = ["define", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "undef", "error", "warning"];

/** All that can be written at the place. The editor picks among them by what has been typed. */
export function completionsAt(names: NameIndex, { path, offset }: Place): Completion[] {
  const tokens = names.tokensOf(path);
  const last = names.lastStartingBy({ path, offset: offset - 1 });
  const token: Token | undefined = tokens[last];
  const typed = token && token.end >= offset && /^[\w"']/.test(token.text) ? token : undefined;
  if (typed ? typed.kind !== "name" : isInComment(token ?? tokens[0], token?.end ?? 0, offset)) return [];
  const at = typed ? last - 1 : last;
  const before = tokens[at]?.text;
  if (before === "#" && tokens[at].opensLine) return DIRECTIVES.map((label) => keyword([label, `#${label}`]));

  const scope = names.scopeAfter(tokens[at]);
  const offer = (definitions: readonly Definition[]): Completion[] => {
    const others = definitions.filter(({ span }) => span.file.path !== path || span.start !== typed?.start);
    const byName = new Map(others.map((definition) => [definition.name, definition]));
    return [...byName.values()].map(({ name, kind, detail }) => ({ label: name, kind, detail }));
  };
  if (before === "goto") return offer(membersOf(scope.owner, true));
  if (before === "run") return offer([...names.globals.names.values()].filter(({ kind }) => kind === "proctype"));
  if (before === "." || before === "@" || before === ":") {
    const base = tokens[baseBefore(tokens, at)];
    const bases = [...((base && names.occurrences.find(base)?.meanings) ?? [])];
    const members = membersAfter(bases, before, names.globals);
    if (members) return offer(members);
    const fields = names.occurrences.all().flatMap(({ declares }) => (declares?.kind === "field" ? declares : []));
    if (before !== ":") return offer(before === "." && bases[0]?.kind === "placeholder" ? fields : []);
    if (!typed) return [];
  }
  const formulaWords = scope.owner?.kind === "property" ? Object.entries(FORMULA_WORDS) : [];
  return [
    ...offer([...[...names.written.macros.values()].flat(), ...visibleIn(scope, names.globals)]),
    ...[...KEYWORD_NOTES, ...formulaWords].map(keyword),
  ];
}

function keyword([label, detail]: readonly [string, string]): Completion {
  return { label, kind: "keyword", detail };
}

/** The innermost come last. */
function visibleIn(scope: Scope, globals: Scope): Definition[] {
  const outer = scope === globals ? [] : visibleIn(scope.outer ?? globals, globals);
  return [...outer, ...scope.names.values()];
}

/** The index of the `a` in `a[i].`, from that of the sign. */
function baseBefore(tokens: readonly Token[], sign: number): number {
  let at = sign - 1;
  for (let depth = 0; at >= 0 && (depth > 0 || tokens[at].text === "]"); at--) {
    depth += Number(tokens[at].text === "]") - Number(tokens[at].text === "[");
  }
  return at;
}

/** Between two tokens there are only spaces and comments. */
function isInComment(token: Token | undefined, from: number, offset: number): boolean {
  const gap = token?.file.text.slice(from, offset) ?? "";
  return gap.replace(/\/\/.*\n|\/\*[\s\S]*?\*\//g, "").trim() !== "";
}
