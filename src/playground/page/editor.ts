import { autocompletion, type CompletionSource, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Prec, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import type { Excerpt } from "../../base/diagnostic";
import { element } from "../../report/html/page/dom";
import type { Checked, Source, Stretch } from "../services";
import { PROMELA } from "./highlight";
import type { Remote } from "./workers";

export interface EditorHost {
  readonly remote: Remote;
  source(): Source;
  onEdit(text: string): void;
}

/** Decorations that a verification or a run has made, and so that the next edit ends. */
function findingsLayer() {
  const set = StateEffect.define<readonly Range<Decoration>[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(shown, { docChanged, effects }) {
      const ranges = effects.find((effect) => effect.is(set))?.value;
      return ranges ? Decoration.set(ranges, true) : docChanged ? Decoration.none : shown;
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

const STEP = findingsLayer();
const DEAD = findingsLayer();
const DEAD_MARK = Decoration.mark({ class: "unreached", attributes: { title: "No run reaches this" } });

const MAX_HANG = 24;
/** A long line wraps, and goes on a little to the right of where it starts. */
const HANGING_INDENT = EditorView.decorations.of(({ viewport, state: { doc } }) => {
  const lines: Range<Decoration>[] = [];
  for (let from = doc.lineAt(viewport.from).from; from < viewport.to; from = doc.lineAt(from).to + 1) {
    const hang = Math.min(MAX_HANG, doc.lineAt(from).text.search(/\S|$/) + 2);
    lines.push(Decoration.line({ attributes: { style: `--hang: ${hang}ch` } }).range(from));
  }
  return Decoration.set(lines);
});

/** The model's text, on CodeMirror. What it knows of Promela beyond colours comes from a worker. */
export class Editor {
  readonly root = element("div", "editor");
  /** Under the text, for the state of a run. */
  readonly stateSlot = element("div", "state-slot");
  private readonly view = new EditorView({ parent: this.root });

  constructor(private readonly host: EditorHost) {}

  /** With a history of its own, so that undoing never brings back another model's text. */
  load(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions() }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  showProblems(problems: Checked["problems"], path: string): void {
    const diagnostics = problems.map((problem): Diagnostic => {
      const { severity, message, notes, fixes } = problem;
      const here = [problem, ...notes].find(({ file, line }) => file === path && line > 0);
      const { from, to } = here ? this.rangeOf(here) : { from: 0, to: 0 };
      const { doc } = this.view.state;
      const actions = fixes
        .filter(({ file }) => file === path)
        .map((fix) => ({
          name: fix.title,
          apply: (view: EditorView): void => {
            if (view.state.doc === doc) view.dispatch({ changes: { ...this.rangeOf(fix), insert: fix.text } });
          },
        }));
      const lines = [message, ...notes.map((note) => `line ${note.line}: ${note.message}`)];
      return { from, to, severity, message: lines.join("\n"), actions };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /** Marks the line of a step and that of its receiver, and brings the first into sight. */
  showStep(line?: number, receiver?: number): void {
    const marked = (number: number | undefined, name: string): Range<Decoration>[] =>
      number ? [Decoration.line({ class: name }).range(this.rangeOf({ line: number, column: 1, length: 0 }).from)] : [];
    const own = marked(line, "step-line");
    const scroll = own.map(({ from }) => EditorView.scrollIntoView(from, { yMargin: this.root.clientHeight / 3 }));
    this.view.dispatch({ effects: [STEP.set.of([...own, ...marked(receiver, "receiver-line")]), ...scroll] });
  }

  dim(stretches: readonly Stretch[]): void {
    const ranges = stretches.flatMap(({ start, end }) => (end > start ? DEAD_MARK.range(start, end) : []));
    this.view.dispatch({ effects: DEAD.set.of(ranges) });
  }

  goTo(place: Pick<Excerpt, "line" | "column" | "length">): void {
    this.view.dispatch({ selection: { anchor: this.rangeOf(place).from }, scrollIntoView: true });
    this.view.focus();
  }

  private rangeOf({ line, column, length }: Pick<Excerpt, "line" | "column" | "length">): { from: number; to: number } {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const start = Math.min(to, from + Math.max(0, column - 1));
    return { from: start, to: Math.min(to, start + length) };
  }

  private extensions(): Extension {
    const { host } = this;
    const complete: CompletionSource = async (context) => {
      const typed = context.matchBefore(/\w+|(?<=[.@#])/);
      if (!typed && !context.explicit) return null;
      const found = await host.remote.call("complete", host.source(), context.pos);
      const options = found.map(({ label, kind, detail }) =>
        kind === "keyword" ? { label, info: detail, boost: -1 } : { label, detail },
      );
      // Enter after a whole `fi` or `od` must begin a new line, and not pick a longer word.
      const isWhole = !context.explicit && options.some(({ label }) => label === typed?.text);
      return isWhole ? null : { from: typed?.from ?? context.pos, options };
    };
    const hover = hoverTooltip(async (_, offset) => {
      const found = await host.remote.call("hover", host.source(), offset);
      if (!found) return null;
      const parts = found.parts.map(({ kind, text }) => element(kind === "code" ? "pre" : "p", "", text));
      return { pos: found.start, end: found.end, create: () => ({ dom: element("div", "hover", ...parts) }) };
    });
    return [
      [PROMELA, STEP.field, DEAD.field, hover, autocompletion({ override: [complete], icons: false })],
      [
        EditorView.lineWrapping,
        HANGING_INDENT,
        lineNumbers(),
        history(),
        bracketMatching(),
        closeBrackets(),
        highlightSelectionMatches(),
      ],
      // The page gives this key to Verify. Tab is left to move the focus.
      Prec.high(keymap.of([{ key: "Mod-Enter", run: () => true }])),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The model's text" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && host.onEdit(state.doc.toString())),
    ];
  }
}
