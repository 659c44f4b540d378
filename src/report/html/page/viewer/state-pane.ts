import { counted, grouped } from "../../../../base/grouped";
import { stateAfter } from "../../../../trace/state";
import type { Change, Trace } from "../../../../trace/trace";
import { changeText } from "../../../events";
import { labeller } from "../../../words";
import { button, element, fill, reveal, scroller } from "../dom";

const HEADINGS: Readonly<Record<Change["kind"], string>> = {
  atom: "Formula",
  variable: "Globals",
  channel: "Channels",
};

/** A longer array shows only this many of the elements that the run has changed, until it is unfolded. */
const MAX_ELEMENTS = 16;

/** The variables, channels and conditions after a step. */
export class StatePane {
  private readonly caption = element("span", "caption");
  private readonly list = scroller("values", "State");
  readonly root = element("div", "pane state", element("div", "bar", this.caption), this.list);
  private readonly unfolded = new Set<string>();
  private readonly initial: ReadonlySet<Change>;
  private changed: ReadonlySet<Change> = new Set();

  constructor(private readonly trace: Trace) {
    this.initial = new Set(trace.initial);
  }

  /** The state after the first `count` of the trace's steps. */
  show(count: number): void {
    const step = this.trace.steps[count - 1];
    const state = stateAfter(this.trace, count);
    const labelOf = labeller(this.trace);
    const shared = [...state.shared.values()];
    const groups = [
      ...Object.entries(HEADINGS).map(([kind, heading]) => ({
        heading,
        values: shared.filter((value) => value.kind === kind),
      })),
      ...[...state.processes]
        .sort(([a], [b]) => a - b)
        .map(([pid, { process, locals }]) => ({ heading: labelOf({ pid, process }), values: [...locals.values()] })),
    ];
    this.changed = new Set(step?.changes);
    this.caption.textContent = step ? `State after step ${grouped(step.index + 1)}` : "Initial state";
    const parts = groups.flatMap(({ heading, values }) => (values.length > 0 ? this.group(heading, values) : []));
    fill(this.list, parts.length > 0 ? parts : [element("div", "faint", "No variables")]);
    const first = this.list.querySelector<HTMLElement>(".current");
    if (first) reveal(this.list, first.offsetTop, first.offsetHeight);
  }

  private group(heading: string, values: readonly Change[]): HTMLElement[] {
    const variables = new Map<string, Change[]>();
    for (const value of values) {
      const name = value.kind === "atom" ? value.name : value.name.replace(/\[\d+\](?!:).*/, "");
      if (!variables.get(name)?.push(value)) variables.set(name, [value]);
    }
    return [
      element("div", "heading", heading),
      ...[...variables].flatMap(([name, elements]) =>
        elements.length > MAX_ELEMENTS ? this.array(heading, name, elements) : elements.map((one) => this.value(one)),
      ),
    ];
  }

  private array(heading: string, name: string, elements: readonly Change[]): HTMLElement {
    const key = `${heading} ${name}`;
    const box = element("section", "array");
    const toggle = (): void => {
      if (!this.unfolded.delete(key)) this.unfolded.add(key);
      draw();
      box.querySelector("button")?.focus();
    };
    const draw = (): void => {
      const isOpen = this.unfolded.has(key);
      const shown = isOpen ? elements : this.notable(elements);
      const hidden = elements.length - shown.length;
      const words = isOpen ? "show fewer" : `show ${counted(hidden, shown.length > 0 ? "more value" : "value")}`;
      const fold = Object.assign(button("fold", toggle, `${name}: ${words}`), { ariaExpanded: `${isOpen}` });
      fill(box, [fold, ...shown.map((one) => this.value(one))]);
    };
    draw();
    return box;
  }

  /** Those that this step changes come first, and then those that earlier steps did. */
  private notable(elements: readonly Change[]): Change[] {
    const written = elements.filter((one) => !this.initial.has(one) && !one.blank);
    const chosen = new Set([...written.filter((one) => this.changed.has(one)), ...written]);
    const kept = new Set([...chosen].slice(0, MAX_ELEMENTS));
    return written.filter((one) => kept.has(one));
  }

  private value(change: Change): HTMLElement {
    return element("div", this.changed.has(change) ? "current" : "", changeText([{ ...change, blank: undefined }]));
  }
}
