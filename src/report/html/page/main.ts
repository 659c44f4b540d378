// The start-up of the HTML report. scripts/page-script.mjs bundles it.

import type { PageData, PageEntry } from "../page-data";
import { CheckList, firstEntry } from "./check-list";
import { element, scroller } from "./dom";
import { explanationOf } from "./explanation";
import { type Position, Viewer } from "./viewer/viewer";

const KEYS = "← → step · PgUp PgDn 20 rows · Home End · C cycle · E every step · N next run";

const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
const groups = new Map(data.groups.flatMap((group) => group.entries.map((entry) => [entry, group] as const)));
const entries = [...groups.keys()];
const checks = new CheckList(data.groups, select);
const content = scroller("content", "The selected check");
let selected: PageEntry | undefined;
let viewer: Viewer | undefined;

function select(entry: PageEntry, position?: Partial<Position>): void {
  const group = groups.get(entry);
  const { trace, model } = entry;
  if (!group) return;
  selected = entry;
  checks.select(entry);
  viewer?.close();
  const isEmpty = trace?.limit && trace.steps.length === 0;
  viewer = trace && !isEmpty ? new Viewer(trace, model, data.sources) : undefined;
  content.replaceChildren(explanationOf(entry, group), ...(viewer ? [viewer.root, element("p", "keys", KEYS)] : []));
  content.scrollTop = 0;
  viewer?.open(position);
}

function selectNextRun(): boolean {
  const after = selected ? entries.indexOf(selected) + 1 : 0;
  const next = [...entries.slice(after), ...entries].find(({ trace }) => trace);
  if (next) select(next);
  return next !== undefined;
}

/** The address says what is shown, so that a reload or a link comes back to it. */
function savePlace(): void {
  if (!selected) return;
  const place = new URLSearchParams({ check: selected.id });
  if (viewer) place.set("step", `${viewer.position.step}`);
  if (viewer?.position.everyStep) place.set("every-step", "1");
  if (location.hash !== `#${place}`) history.replaceState(null, "", `#${place}`);
}

function restorePlace(): void {
  const place = new URLSearchParams(location.hash.slice(1));
  const named = entries.find(({ id }) => id === place.get("check"));
  const step = /^\d+$/.test(place.get("step") ?? "") ? Number(place.get("step")) : undefined;
  const entry = named ?? firstEntry(entries);
  if (entry) select(entry, named && { step, everyStep: place.has("every-step") });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "n" ? selectNextRun() : viewer?.press(event)) event.preventDefault();
});
// Browsers limit how often the address may change, so it follows the end of a gesture and not each step of it.
for (const type of ["keyup", "click", "change"]) document.addEventListener(type, savePlace);
window.addEventListener("hashchange", restorePlace);

document.title = `${data.title} · Whorl`;
document.body.append(
  element(
    "header",
    "masthead",
    element("span", "brand", "Whorl"),
    element("h1", "", data.title),
    element("p", `totals is-${data.status}`, data.totals),
  ),
  element("main", "", checks.root, content),
);
restorePlace();
