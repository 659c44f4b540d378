import type { PageEntry, PageGroup, Status } from "../page-data";
import { button, element, fill } from "./dom";

export const SIGNS: Readonly<Record<Status, string>> = {
  passed: "✓",
  failed: "✗",
  inconclusive: "?",
  warning: "!",
  remark: "•",
};

/** Up to this many checks of one model stand in a row above the run; others in a column beside it. */
const MAX_TABS = 12;

/** What most needs a look. */
export function firstEntry(entries: readonly PageEntry[]): PageEntry | undefined {
  const troubles = ["failed", "inconclusive", "warning"].flatMap((bad) =>
    entries.filter(({ status }) => status === bad),
  );
  return troubles.at(0) ?? entries.find(({ trace }) => trace) ?? entries.at(0);
}

/** A button for each check, under its model or run. */
export class CheckList {
  readonly root = Object.assign(element("nav", "checks"), { ariaLabel: "Checks" });
  private readonly buttons = new Map<PageEntry, HTMLElement>();

  constructor(
    groups: readonly PageGroup[],
    private readonly onPick: (entry: PageEntry) => void,
  ) {
    fill(
      this.root,
      groups.map((group) => this.section(group)),
    );
    const isShort = groups.filter(({ status }) => status !== "warning").length <= 1 && this.buttons.size <= MAX_TABS;
    this.root.classList.add(isShort ? "tabs" : "column");
  }

  select(selected: PageEntry): void {
    for (const [entry, made] of this.buttons) made.ariaPressed = `${entry === selected}`;
    this.buttons.get(selected)?.scrollIntoView({ block: "nearest" });
  }

  private section({ title, options, status, entries }: PageGroup): HTMLElement {
    const name = element("span", "", title, element("span", "options", options && ` ${options}`));
    const heading = element("h2", "", element("span", `sign ${status}`, SIGNS[status]), " ", name);
    return fill(element("section", `group is-${status}`), [heading, ...entries.map((entry) => this.button(entry))]);
  }

  private button(entry: PageEntry): HTMLElement {
    const { status, name, tag } = entry;
    const sign = element("span", `sign ${status}`, SIGNS[status]);
    const made = button(`is-${status}`, () => this.onPick(entry), sign, " ", element("span", "name", name));
    if (tag !== "") made.append(" ", element("span", "tag", tag));
    this.buttons.set(entry, made);
    return made;
  }
}
