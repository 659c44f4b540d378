import { grouped } from "../../../../base/grouped";
import type { SourceFile } from "../../../../base/span";
import type { Statement, Trace, TraceStep } from "../../../../trace/trace";
import { labeller } from "../../../words";
import { button, element } from "../dom";
import { ChartPane } from "./chart-pane";
import { type RowChart, rowChart } from "./rows";
import { type Place, SourcePane } from "./source-pane";
import { StatePane } from "./state-pane";

/** Where the reader is in a run. */
export interface Position {
  /** How many steps of the run have been taken. */
  readonly step: number;
  readonly everyStep: boolean;
}

/** A page that shows the source itself, with the state beside it. The viewer's `root` is then only the chart. */
export interface SourceHost {
  readonly stateSlot: HTMLElement;
  show(place: Place, receiver: Place | undefined): void;
}

const PAGE_ROWS = 20;
const VERTICAL_KEYS = new Set(["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"]);

/**
 * Steps through one run: its chart, its source and its state. It knows nothing of the page around it, and needs only
 * viewer.css. Call `open` once `root` is in the document, and pass it the keys.
 */
export class Viewer {
  readonly root: HTMLElement;
  private readonly chartPane = new ChartPane((index) => this.goToStep(index + 1));
  private readonly sourcePane: SourcePane;
  private readonly receiverPane: SourcePane;
  private readonly statePane: StatePane;
  private readonly slider = element("input", "slider");
  private readonly everyStep = element("input", "");
  private readonly counter = element("output", "position");
  private readonly resizes = new ResizeObserver(() => this.draw());
  private chart: RowChart = { lanes: [], rows: [] };
  /** How many of the steps that the trace holds have been taken. */
  private count = 0;

  /** `model` is the file to show if the run names none. */
  constructor(
    private readonly trace: Trace,
    private readonly model: string,
    sources: readonly SourceFile[],
    private readonly host?: SourceHost,
  ) {
    this.sourcePane = new SourcePane("source", trace, sources);
    this.receiverPane = new SourcePane("receiver", trace, sources);
    this.statePane = new StatePane(trace);
    this.root = element("div", "viewer", element("div", "pane", this.controls(), this.chartPane.root));
    if (host) host.stateSlot.replaceChildren(this.statePane.root);
    else this.root.append(element("div", "side", this.sourcePane.root, this.receiverPane.root, this.statePane.root));
  }

  get position(): Position {
    return { step: this.index + 1, everyStep: this.everyStep.checked };
  }

  open({ step = Infinity, everyStep = false }: Partial<Position> = {}): void {
    this.everyStep.checked = everyStep;
    this.count = this.countUpTo(step);
    this.chooseChart();
    this.resizes.observe(this.chartPane.root);
  }

  close(): void {
    this.resizes.disconnect();
    this.root.remove();
    this.statePane.root.remove();
  }

  /** Whether the key meant something. A part of the page that has the focus and can scroll keeps the keys for that. */
  press({ key, target }: KeyboardEvent): boolean {
    const pane = target instanceof HTMLElement ? target.closest(".scroller") : null;
    if (pane && VERTICAL_KEYS.has(key) && pane.scrollHeight > pane.clientHeight && !this.hasChartFocus()) return false;
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.move(-1),
      ArrowUp: () => this.move(-1),
      ArrowRight: () => this.move(1),
      ArrowDown: () => this.move(1),
      PageUp: () => this.move(-PAGE_ROWS),
      PageDown: () => this.move(PAGE_ROWS),
      Home: () => this.goTo(0),
      End: () => this.goTo(Infinity),
      c: () => this.goToStep((this.trace.cycleStart ?? this.index) + 1),
      e: () => this.everyStep.click(),
    };
    const action = actions[key] ?? actions[key.toLowerCase()];
    action?.();
    return action !== undefined;
  }

  private hasChartFocus(): boolean {
    return this.chartPane.root.parentElement?.matches(":focus-within") === true;
  }

  private controls(): HTMLElement {
    const arrow = (sign: string, label: string, rows: number): HTMLElement =>
      Object.assign(
        button("arrow", () => this.move(rows), sign),
        { ariaLabel: label, title: label },
      );
    Object.assign(this.slider, { type: "range", min: 0, max: this.trace.steps.length, ariaLabel: "Step" });
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    this.everyStep.type = "checkbox";
    this.everyStep.addEventListener("change", () => this.chooseChart());
    const detail = element("label", "", this.everyStep, " every step");
    detail.hidden = this.trace.messages.length === 0;
    const arrows = [arrow("←", "Previous row", -1), arrow("→", "Next row", 1)];
    return element("div", "bar", ...arrows, this.slider, this.counter, detail);
  }

  /** The index in the run of the step just taken, or -1 in the initial state. */
  private get index(): number {
    return this.trace.steps[this.count - 1]?.index ?? -1;
  }

  private countUpTo(step: number): number {
    return this.trace.steps.findLastIndex(({ index }) => index < step) + 1;
  }

  private chooseChart(): void {
    this.chart = rowChart(this.trace, this.everyStep.checked);
    this.draw();
  }

  private draw(): void {
    this.chartPane.layOut(this.chart);
    this.goTo(this.count);
  }

  private goToStep(step: number): void {
    this.goTo(this.countUpTo(step));
  }

  private move(rows: number): void {
    const { index } = this;
    const stops = [...new Set(this.chart.rows.filter(({ isMark }) => !isMark).map((row) => row.index))];
    const target =
      rows > 0 ? stops.filter((stop) => stop > index).at(rows - 1) : stops.filter((stop) => stop < index).at(rows);
    this.goToStep((target ?? rows * Infinity) + 1);
  }

  private goTo(count: number): void {
    this.count = Math.min(this.trace.steps.length, count);
    this.slider.valueAsNumber = this.count;
    this.counter.textContent = `step ${grouped(this.index + 1)} of ${grouped(this.trace.length)}`;
    this.showSource(this.trace.steps[this.count - 1]);
    this.statePane.show(this.count);
    this.chartPane.show(this.index);
  }

  private showSource(step: TraceStep | undefined): void {
    const { steps, explanation } = this.trace;
    const labelOf = labeller(this.trace);
    const receiver = step && this.receiverOf(step);
    const place = step ?? steps[0] ?? explanation.at ?? explanation.waiting[0] ?? { file: this.model, line: 1 };
    if (this.host) {
      this.host.show(place, receiver?.statement);
      return;
    }
    this.receiverPane.root.hidden = !receiver;
    if (receiver)
      this.receiverPane.show(`Received by ${labelOf(receiver.statement)}${receiver.when}`, receiver.statement);
    this.sourcePane.show(step ? labelOf(step) : "Before the first step", place);
  }

  /** The statement that takes what a step sends. */
  private receiverOf({ partner, index }: TraceStep): { statement: Statement; when: string } | undefined {
    if (partner) return { statement: partner, when: "" };
    const received = this.trace.messages.find(({ step }) => step === index)?.received;
    const statement = this.trace.steps.find((step) => step.index === received);
    return statement && { statement, when: ` at step ${grouped(statement.index + 1)}` };
  }
}
