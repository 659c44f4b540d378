import { baseName, type SourceFile } from "../../../../base/span";
import type { Statement, Trace } from "../../../../trace/trace";
import { element, fill, reveal, scroller } from "../dom";

export type Place = Pick<Statement, "file" | "line">;

const MAX_HANG = 16;
const NO_SOURCE =
  "The source is not in this page, because a shard's report does not hold it. These are the run's statements.";

/** One file of the model, with a line marked. */
export class SourcePane {
  private readonly caption = element("span", "caption");
  private readonly place = element("span", "faint");
  private readonly notice = element("p", "notice", NO_SOURCE);
  private readonly listing: HTMLElement;
  readonly root: HTMLElement;
  private file: string | undefined;
  private lines = new Map<number, HTMLElement>();

  constructor(
    role: "source" | "receiver",
    private readonly trace: Trace,
    private readonly sources: readonly SourceFile[],
  ) {
    this.listing = scroller("listing", role === "source" ? "Source" : "The receiver's source");
    this.root = element("div", `pane ${role}`, element("div", "bar", this.caption, this.place), this.listing);
    if (role === "source") this.listing.before(this.notice);
  }

  show(caption: string, { file, line }: Place): void {
    if (file !== this.file) this.load(file);
    this.caption.textContent = caption;
    Object.assign(this.place, { textContent: `${baseName(file)}:${line}`, title: file });
    this.listing.querySelector(".current")?.classList.remove("current");
    const current = this.lines.get(line);
    current?.classList.add("current");
    if (current) reveal(this.listing, current.offsetTop, current.offsetHeight);
  }

  private load(file: string): void {
    const source = this.sources.find(({ path }) => path === file);
    const lines = source?.text.replace(/\n$/, "").split("\n");
    const numbered = lines?.map((text, at) => [at + 1, text] as const) ?? statementsIn(this.trace, file);
    this.file = file;
    this.notice.hidden = source !== undefined;
    this.lines = new Map(numbered.map(([line, text]) => [line, lineOf(line, text)]));
    fill(this.listing, this.lines.values());
  }
}

/** A long line wraps, and goes on a little to the right of where it starts. */
function lineOf(line: number, text: string): HTMLElement {
  const spaced = text.replaceAll("\t", "    ");
  const shown = element("span", "text", spaced);
  shown.style.setProperty("--hang", `${Math.min(MAX_HANG, spaced.search(/\S|$/) + 2)}ch`);
  return element("div", "", element("span", "number", `${line}`), shown);
}

/** By line, what a trace tells of a file. */
function statementsIn({ steps, explanation }: Trace, file: string): (readonly [number, string])[] {
  const lines = new Map<number, Set<string>>();
  const statements = [...steps, ...steps.flatMap(({ partner }) => partner ?? []), ...explanation.waiting];
  for (const { line, text } of statements.filter((statement) => statement.file === file)) {
    lines.set(line, (lines.get(line) ?? new Set()).add(text));
  }
  return [...lines].sort(([a], [b]) => a - b).map(([line, texts]) => [line, [...texts].join("; ")]);
}
