import { grouped } from "../../base/grouped";
import { button, element, fill } from "../../report/html/page/dom";
import { explanationOf } from "../../report/html/page/explanation";
import { simulationPage } from "../../report/html/page-data";
import { printable } from "../../report/text/terminal";
import type { Statement } from "../../trace/trace";
import type { OfferedMove, SimulationOrder, SimulationState, Source } from "../services";
import type { Editor } from "./editor";
import { Panel } from "./panel";
import { Remote } from "./workers";

const KEYS = "1–9 take that move · R random step · U undo · ← → look back";
/** `select` over a wide range offers thousands. A random step chooses among all. */
const MAX_MOVES = 500;

/** A run that the user steers move by move. It has a worker of its own, which holds the run. */
export class SimulatePanel extends Panel {
  private readonly heading = element("h2", "");
  private readonly moves = Object.assign(element("div", "moves"), { role: "group", ariaLabel: "Moves" });
  private readonly run = element("div", "run");
  private readonly random = this.order("Random step", { kind: "random", steps: 1 });
  private readonly many = this.order("100 steps", { kind: "random", steps: 100 });
  private readonly undo = this.order("Undo", { kind: "undo", steps: 1 });
  private readonly restart = this.order("Restart", { kind: "undo", steps: Infinity });
  private readonly orders = element(
    "fieldset",
    "orders",
    element("header", "", this.heading, this.random, this.many, this.undo, this.restart),
    this.moves,
  );
  readonly root = element("div", "panel content simulation", this.orders, this.run, element("p", "keys", KEYS));
  private readonly remote = new Remote();
  private unanswered = 0;

  constructor(editor: Editor, source: Source) {
    super(editor);
    void this.send({ kind: "start", source });
  }

  override press(event: KeyboardEvent): boolean {
    const numbered = /^[1-9]$/.test(event.key)
      ? this.moves.querySelectorAll("button")[Number(event.key) - 1]
      : undefined;
    const target = numbered ?? { r: this.random, u: this.undo }[event.key.toLowerCase()];
    target?.click();
    return target !== undefined || super.press(event);
  }

  override retire(): void {
    super.retire();
    this.remote.terminate();
    this.orders.disabled = true;
  }

  private order(label: string, order: SimulationOrder): HTMLButtonElement {
    return button("action", () => void this.send(order), label);
  }

  private async send(order: SimulationOrder): Promise<void> {
    // The number of a move means nothing once the run has gone on.
    if (order.kind === "take" && this.unanswered > 0) return;
    this.unanswered++;
    const state = await this.remote.call("simulate", order).finally(() => this.unanswered--);
    if (this.unanswered === 0) this.show(state);
  }

  private show({ simulation, moves }: SimulationState): void {
    const { trace } = simulation;
    const hadFocus = this.orders.contains(document.activeElement);
    this.heading.textContent = moves.length > 0 ? `Choose step ${grouped(trace.length + 1)}` : "The run has ended";
    this.random.disabled = this.many.disabled = moves.length === 0;
    this.undo.disabled = this.restart.disabled = trace.length === 0;
    const [group] = simulationPage(simulation, []).groups;
    const ending = { ...group.entries[0], headline: group.entries[0].headline.replace(/ \(seed \d+\)/, "") };
    const rest =
      moves.length > MAX_MOVES ? [element("p", "faint", `and ${grouped(moves.length - MAX_MOVES)} more`)] : [];
    const buttons = moves.slice(0, MAX_MOVES).map((move, at) => this.moveButton(move, at));
    fill(this.moves, moves.length > 0 ? [...buttons, ...rest] : [explanationOf(ending, group)]);
    if (hadFocus && !this.orders.querySelector(":focus:enabled")) (buttons[0] ?? this.undo).focus();

    const everyStep = this.viewer?.position.everyStep ?? true;
    const viewer = this.replaceViewer(trace);
    fill(this.run, viewer ? [viewer.root] : []);
    viewer?.open({ everyStep });
  }

  private moveButton(move: OfferedMove, at: number): HTMLButtonElement {
    const who = ({ process, pid }: Statement): string => `${process}[${pid}]`;
    const effect = [move.message, move.partner && `to ${who(move.partner)}`].filter(Boolean).join(" ");
    return button(
      "move",
      () => void this.send({ kind: "take", move: at }),
      element("span", "faint", `${at + 1}`),
      element("strong", "", who(move)),
      element(
        "span",
        "statement",
        printable(move.text),
        element("span", "message", effect && `  ${printable(effect)}`),
      ),
      element("span", "faint", `line ${move.line}`),
    );
  }
}
