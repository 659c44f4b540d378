import { unplacedDiagnostic } from "../base/diagnostic";
import { attempt, Interrupted } from "../base/limits";
import { entry } from "../base/memo";
import type { SourceFile, Span } from "../base/span";
import { type LoadResult, loadModel } from "../promela/load";
import { limitedSourceFile } from "../promela/preprocess/tokenize";
import type { Occurrence } from "./names/definitions";
import { type IndexOptions, NameIndex } from "./names/name-index";

/** An editor must answer again soon, even on a model at the limits of what Whorl reads. */
const MAX_LOAD_SECONDS = 10;

/** One version of a model with all that it includes. Each part is worked out when it is first asked for. */
export class Analysis {
  /** Every file that has been asked for, and what was there. */
  readonly reads = new Map<string, string | undefined>();
  readonly options: IndexOptions;
  private loadResult: LoadResult | undefined;
  private index: NameIndex | undefined;

  /** `canonical` gives one path for all that lead to a file, such as `a/../b.h` and `b.h`. */
  constructor(
    readonly path: string,
    private readonly source: IndexOptions,
    readonly canonical = (file: string): string => file,
  ) {
    this.options = { ...source, readFile: (file) => entry(this.reads, file, () => source.readFile(file)) };
  }

  get text(): string {
    return this.options.readFile(this.path) ?? "";
  }

  get isCurrent(): boolean {
    return [...this.reads].every(([path, text]) => this.source.readFile(path) === text);
  }

  get loaded(): LoadResult {
    this.loadResult ??= this.load();
    return this.loadResult;
  }

  get names(): NameIndex {
    this.index ??= new NameIndex(this.file(this.path), this.options);
    return this.index;
  }

  /** The paths by which this model has read the file. */
  spellingsOf(path: string): string[] {
    return [...this.reads.keys()].filter((read) => this.canonical(read) === this.canonical(path));
  }

  /** What this model has at a place, which another model may have found by another path. */
  occurrencesAt(span: Span): Occurrence[] {
    const { occurrences } = this.names;
    return this.spellingsOf(span.file.path).flatMap(
      (path) => occurrences.find({ ...span, file: { ...span.file, path } }) ?? [],
    );
  }

  file(path: string): SourceFile {
    return limitedSourceFile(path, this.options.readFile(path) ?? "");
  }

  private load(): LoadResult {
    const deadline = Date.now() + 1000 * MAX_LOAD_SECONDS;
    const loaded = attempt(
      () => (Date.now() > deadline ? "time-limit" : undefined),
      () => loadModel({ ...this.options, path: this.path, text: this.text }),
    );
    if (!(loaded instanceof Interrupted)) return loaded;
    const message = `reading the model takes over ${MAX_LOAD_SECONDS} seconds, so it is not checked here; use whorl verify`;
    return { kind: "refused", errors: [unplacedDiagnostic(this.path, message)], warnings: [] };
  }
}
