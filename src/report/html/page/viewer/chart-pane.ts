import { shortened, widest, widthOf, wrapped } from "../../../text/terminal";
import { element, fill, reveal } from "../dom";
import type { Row, RowChart } from "./rows";

/** The height of a line and the width of `.number` in viewer.css. */
const LINE_HEIGHT = 22;
const NUMBER_WIDTH = 72;
/** The lifelines' share of the width, above which their names are turned upright to save room. */
const MAX_LIFELINE_SHARE = 0.48;
/** A message is always whole. Other text is cut short after this many lines, and whole in its tooltip. */
const MAX_NOTE_LINES = 4;
const MIN_ROOM = 200;
const SPARE_PIXELS = 400;

/** A message sequence chart, whose texts wrap to fit. Only the rows in sight are in the document. */
export class ChartPane {
  private readonly lanes = element("div", "lanes");
  private readonly body = element("div", "rows");
  readonly root = element("div", "chart", this.lanes, this.body);
  private rows: readonly Row[] = [];
  private texts: readonly string[] = [];
  /** Where each row starts, and then where the last one ends. */
  private tops: number[] = [0];
  private index = -1;
  /** The last row that the current step has reached. */
  private latest = -1;

  constructor(private readonly onPick: (index: number) => void) {
    this.root.tabIndex = 0;
    this.root.addEventListener("scroll", () => this.draw());
  }

  layOut({ lanes, rows }: RowChart): void {
    const character = this.characterWidth();
    const room = Math.max(MIN_ROOM, this.root.clientWidth - NUMBER_WIDTH - 2 * character);
    const roomy = 2 * Math.ceil(((Math.max(4, widest(lanes)) + 2) * character) / 2);
    const isCrowded = roomy * lanes.length > room * MAX_LIFELINE_SHARE;
    const fitted = 2 * Math.floor((room * MAX_LIFELINE_SHARE) / lanes.length / 2);
    const lane = isCrowded ? Math.max(LINE_HEIGHT, Math.min(2 * LINE_HEIGHT, fitted)) : roomy;
    const columns = Math.floor(Math.max(room * (1 - MAX_LIFELINE_SHARE), room - lane * lanes.length) / character);
    this.root.style.setProperty("--lane", `${lane}px`);
    this.root.style.setProperty("--lanes", `${lanes.length}`);
    this.root.style.setProperty("--columns", `${columns}`);
    this.lanes.classList.toggle("crowded", isCrowded);
    fill(
      this.lanes,
      lanes.map((name) => element("span", "", name)),
    );

    this.rows = rows;
    this.tops = [0];
    this.texts = rows.map((row, at) => {
      const lines = linesOf(row, columns);
      this.tops.push(this.tops[at] + lines.length * LINE_HEIGHT);
      return lines.join("\n");
    });
    this.body.style.height = `${this.tops[rows.length]}px`;
  }

  /** Marks the rows of a step, and brings them into sight. */
  show(index: number): void {
    this.index = index;
    this.latest = this.rows.findLastIndex((row) => (row.kind === "gap" || !row.isMark) && row.index <= index);
    const at = Math.max(0, this.latest);
    reveal(this.root, this.tops[at], (this.tops[at + 1] ?? 0) - this.tops[at], this.lanes.offsetHeight);
    this.draw();
    this.revealFigure();
  }

  /** With more lifelines than fit, some are behind the rows' texts. */
  private revealFigure(): void {
    const [figure, label] = [".figure", ".label"].map((part) =>
      this.body.querySelector(`.current ${part}`)?.getBoundingClientRect(),
    );
    if (!figure || !label) return;
    const { left } = this.root.getBoundingClientRect();
    if (figure.left < left || figure.right > label.left) {
      this.root.scrollLeft += (figure.left + figure.right - left - label.left) / 2;
    }
  }

  private characterWidth(): number {
    const sample = this.body.appendChild(element("span", "", "0".repeat(20)));
    const { width } = sample.getBoundingClientRect();
    sample.remove();
    return width / 20;
  }

  private draw(): void {
    const { scrollTop, clientHeight } = this.root;
    const drawn: HTMLElement[] = [];
    let at = Math.max(
      0,
      this.tops.findLastIndex((top) => top < scrollTop - SPARE_PIXELS),
    );
    for (; at < this.rows.length && this.tops[at] < scrollTop + clientHeight + SPARE_PIXELS; at++) {
      drawn.push(this.drawRow(at));
    }
    fill(this.body, drawn);
  }

  private drawRow(at: number): HTMLElement {
    const row = this.rows[at];
    const number = element("span", "number", row.isMark ? "" : `${row.index + 1}`);
    const label = Object.assign(element("span", "label", this.texts[at]), { title: row.label });
    const made = element("div", `row ${row.kind}`, number, element("span", "lifelines", figureOf(row)), label);
    made.classList.toggle("mark", row.isMark);
    made.classList.toggle("in-cycle", row.inCycle);
    made.classList.toggle("current", !row.isMark && row.index === this.index);
    made.classList.toggle("latest", at === this.latest && !made.matches(".current"));
    made.style.top = `${this.tops[at]}px`;
    made.addEventListener("click", () => this.onPick(row.index));
    return made;
  }
}

function linesOf({ kind, label }: Row, columns: number): string[] {
  if (widthOf(label) <= columns) return [label];
  if (kind !== "note") return wrapped(label, columns);
  const lines = wrapped(shortened(label, (MAX_NOTE_LINES + 1) * columns), columns);
  const rest = lines.splice(MAX_NOTE_LINES - 1);
  return rest.length === 0 ? lines : [...lines, shortened(rest.join(" "), columns)];
}

function figureOf({ kind, isMark, from, to }: Row): HTMLElement | string {
  if (isMark) return "";
  const isDot = kind === "note" || kind === "failure";
  const isLeftwards = to < from || (to === from && kind !== "send");
  const figure = element("span", `figure ${isDot ? "dot" : isLeftwards ? "leftwards" : "rightwards"}`);
  figure.style.setProperty("--first", `${Math.min(from, to)}`);
  figure.style.setProperty("--span", `${isDot ? 0 : Math.abs(to - from) || 0.4}`);
  return figure;
}
