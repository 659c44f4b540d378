import { entry } from "../base/memo";
import type { Span } from "../base/span";
import { Analysis } from "./analysis";
import { KEYWORD_NOTES } from "./keywords";
import type { Definition, Occurrence } from "./names/definitions";

/** Every place of the name at `first`, in all the models that use a file with it: a shared file ties them together. */
export function placesOfName(first: Span, modelsWith: (path: string) => readonly Analysis[]): Span[] {
  const found = new Map<string, Span>();
  const done = new Set<Occurrence>();
  const pending = [first];
  const models = new Map<string, readonly Analysis[]>([["", []]]);
  for (const span of pending) {
    for (const model of entry(models, span.file.path, () => modelsWith(span.file.path))) {
      const { names, canonical } = model;
      for (const occurrence of model.occurrencesAt(span)) {
        for (const other of done.has(occurrence) ? [] : names.sameName(occurrence)) {
          const key = `${other.span.start} ${canonical(other.span.file.path)}`;
          done.add(other);
          if (!found.has(key)) pending.push(other.span);
          found.set(key, other.span);
        }
      }
    }
  }
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** Which declarations each name refers to, in a form that does not depend on spellings. */
function bindings({ names }: Analysis): string {
  const numbers = new Map<Definition | undefined, number>();
  const occurrences = names.occurrences.all();
  for (const [at, { declares }] of occurrences.entries()) numbers.set(declares, at);
  return occurrences.map(({ meanings }) => [...meanings].map((meaning) => numbers.get(meaning)).sort()).join(";");
}

/**
 * Why the name at these places cannot be changed, if it cannot. Each model is read again with the change made, and must
 * have no new error and the same bindings: otherwise the new name has captured another, or been captured.
 */
export function renameObstacle(spans: readonly Span[], name: string, models: readonly Analysis[]): string | undefined {
  if (!/^[A-Za-z_]\w*$/.test(name)) return `'${name}' is not a name.`;
  if (KEYWORD_NOTES.has(name)) return `'${name}' is a keyword.`;
  if (spans.some(({ file }) => file.path === "")) return "This name also comes from '##' or from -D.";
  if (spans[0].file.text.slice(spans[0].start, spans[0].end) === name) return undefined;
  const taken = `'${name}' already means something else where this name is seen.`;
  for (const before of models) {
    // A macro knows no scopes, and may be defined only under other options.
    const { macros, tokens } = before.names.written;
    const isMacro = spans.some((span) => before.occurrencesAt(span)[0]?.declares?.kind === "macro");
    if (macros.has(name) || (isMacro && [...tokens.values()].flat().some(({ text }) => text === name))) return taken;
    const readFile = (path: string): string | undefined => {
      if (before.options.readFile(path) === undefined) return undefined;
      const { text } = before.file(path);
      const here = spans.filter(({ file }) => before.canonical(file.path) === before.canonical(path));
      return [0, ...here.map(({ end }) => end)].map((from, at) => text.slice(from, here[at]?.start)).join(name);
    };
    const after = new Analysis(before.path, { ...before.options, readFile });
    if (bindings(after) !== bindings(before)) return taken;
    if (before.loaded.kind === "loaded" && after.loaded.kind === "refused") {
      return `That would break the model: ${after.loaded.errors[0].message}.`;
    }
  }
  return undefined;
}
