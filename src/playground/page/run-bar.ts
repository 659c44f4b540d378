import { FAIRNESS_KINDS } from "../../library/options";
import { button, element } from "../../report/html/page/dom";
import type { Draft } from "./draft";

/** Browsers end a page that takes much more than the largest. */
const MEGABYTES = [64, 256, 1024, 2048];
const DEFAULT_MEGABYTES = 1024;

export interface RunActions {
  verifyOrStop(): void;
  simulate(): void;
  changeOptions(options: Pick<Draft, "defines" | "fairness">): void;
}

/** Verify and Simulate, with their options. */
export class RunBar {
  readonly root: HTMLElement;
  private readonly verify: HTMLButtonElement;
  private readonly defines = Object.assign(element("input", ""), { spellcheck: false, autocomplete: "off" });
  private readonly fairness = element("select", "", ...FAIRNESS_KINDS.map((kind) => new Option(kind)));
  private readonly memory = element(
    "select",
    "",
    ...MEGABYTES.map((size) => new Option(size < 1024 ? `${size} MB` : `${size / 1024} GB`, `${size}`)),
  );

  constructor(actions: RunActions) {
    const { defines, fairness, memory } = this;
    this.verify = Object.assign(
      button("action primary", () => actions.verifyOrStop()),
      { title: "Ctrl+Enter" },
    );
    const labelled = (label: string, title: string, control: HTMLElement): HTMLElement =>
      Object.assign(element("label", label.toLowerCase(), element("span", "", label), control), { title });
    this.root = element(
      "div",
      "toolbar",
      this.verify,
      button("action", () => actions.simulate(), "Simulate"),
      labelled("Defines", "Macros, as after -D: N=3 FIX", defines),
      labelled("Fairness", "Which runs count for a property", fairness),
      labelled("Memory", "The most that a search may take", memory),
    );
    memory.value = `${DEFAULT_MEGABYTES}`;
    for (const control of [defines, fairness]) {
      control.addEventListener("input", () =>
        actions.changeOptions({ defines: defines.value, fairness: FAIRNESS_KINDS[fairness.selectedIndex] }),
      );
    }
    defines.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && !ctrlKey && !metaKey) actions.verifyOrStop();
    });
    this.showRunning(false);
  }

  get maxMemory(): number {
    return Number(this.memory.value) * 2 ** 20;
  }

  showOptions({ defines, fairness }: Draft): void {
    this.defines.value = defines;
    this.fairness.value = fairness;
  }

  showSwitches(names: readonly string[]): void {
    this.defines.placeholder = names.length > 0 ? `try ${names.join(" ")}` : "NAME=VALUE";
  }

  showRunning(isRunning: boolean): void {
    this.verify.textContent = isRunning ? "Stop" : "Verify";
    this.verify.classList.toggle("running", isRunning);
  }
}
