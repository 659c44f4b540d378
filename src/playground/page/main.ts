// The start-up of the playground. scripts/editor-bundles.mjs bundles it.

import { button, element } from "../../report/html/page/dom";
import type { Checked } from "../services";
import { errorCard, errorsIn, readyCard, statusOf } from "./cards";
import { DATA } from "./data";
import { type Draft, sourceOf } from "./draft";
import { Editor } from "./editor";
import { ModelBar } from "./model-bar";
import type { Panel } from "./panel";
import { RunBar } from "./run-bar";
import { Shelf } from "./shelf";
import { SimulatePanel } from "./simulate-panel";
import { VerifyPanel } from "./verify-panel";
import { Remote, Verifier } from "./workers";

/** A pause in typing. Errors in half a word would only flicker. */
const CHECK_AFTER_MILLISECONDS = 200;

const shelf = new Shelf();
const remote = new Remote();
const verifier = new Verifier();
const editor = new Editor({ remote, source: () => sourceOf(shelf.draft), onEdit: (text) => change({ text }) });
const modelBar = new ModelBar(shelf, showModel, tell);
const runBar = new RunBar({ verifyOrStop, simulate, changeOptions: change });
const status = element("span", "problems");
const storage = element("span", "storage");
const stale = element("p", "stale", "The model or its options have changed since. This is about the earlier version.");
const output = element("div", "output");
const toast = Object.assign(element("div", "toast"), { role: "status" });
let panel: Panel | undefined;
let running: VerifyPanel | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function tell(...message: (string | Node)[]): void {
  const close = Object.assign(
    button("action", () => toast.replaceChildren(), "✕"),
    { ariaLabel: "Dismiss" },
  );
  toast.replaceChildren(...message, close);
}

function showPanel(make?: () => Panel): void {
  running?.job.abandon("cancelled");
  panel?.close();
  panel = make?.();
  stale.hidden = true;
  toast.replaceChildren();
  if (panel) output.replaceChildren(panel.root);
}

function showStorage(): void {
  const kept = shelf.isOwn ? "Kept in this browser" : "An example: editing makes your own copy";
  storage.textContent = shelf.hasUnstored ? "This browser cannot keep your text. Save it." : kept;
  storage.classList.toggle("failed", shelf.hasUnstored);
  document.title = `${shelf.draft.name} · Whorl playground`;
}

function showModel(): void {
  showPanel();
  editor.load(shelf.draft.text);
  modelBar.update();
  runBar.showOptions(shelf.draft);
  showStorage();
  void check();
}

function change(part: Partial<Draft>): void {
  const { id } = shelf;
  shelf.change(part);
  if (shelf.id !== id) modelBar.update();
  showStorage();
  stale.hidden = !panel;
  // The editor may be in the middle of an update.
  if (panel && !panel.isStale) queueMicrotask(panel.retire.bind(panel));
  clearTimeout(timer);
  timer = setTimeout(check, CHECK_AFTER_MILLISECONDS);
}

/** Shows the model's errors. Undefined if it has changed meanwhile. */
async function check(): Promise<Checked | undefined> {
  clearTimeout(timer);
  const { draft } = shelf;
  const checked = await remote.call("check", sourceOf(draft));
  if (shelf.draft !== draft) return undefined;
  const goTo = editor.goTo.bind(editor);
  editor.showProblems(checked.problems, draft.name);
  runBar.showSwitches(checked.switches);
  status.replaceChildren(statusOf(checked, goTo));
  if (!panel) output.replaceChildren(errorsIn(checked).length > 0 ? errorCard(checked, goTo) : readyCard(checked));
  return checked;
}

/** The checks of the model, once it is known to have no error. */
async function prepare(): Promise<readonly string[] | undefined> {
  showPanel();
  const checked = await check();
  return checked && errorsIn(checked).length === 0 ? checked.checks : undefined;
}

async function verifyOrStop(): Promise<void> {
  if (running) return running.job.stop();
  const checks = await prepare();
  if (!checks || running) return;
  const source = sourceOf(shelf.draft);
  const { path, text, defines } = source;
  const options = { defines, fairness: shelf.draft.fairness, maxMemory: runBar.maxMemory };
  const started = new VerifyPanel(editor, verifier, { path, files: new Map([[path, text]]), options, checks });
  showPanel(() => started);
  running = started;
  runBar.showRunning(true);
  const { unreached } = await started.job.report;
  running = undefined;
  runBar.showRunning(false);
  if (unreached.length === 0) return;
  const deadText = await remote.call("deadText", source, unreached);
  if (!started.isStale) editor.dim(deadText);
}

async function simulate(): Promise<void> {
  if (await prepare()) showPanel(() => new SimulatePanel(editor, sourceOf(shelf.draft)));
}

const SHORTCUTS = new Map([
  ["Enter", () => void verifyOrStop()],
  ["s", () => modelBar.save()],
  ["o", () => modelBar.pick()],
]);

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (key === "Escape") toast.replaceChildren();
  const shortcut = (ctrlKey || metaKey) && !altKey ? SHORTCUTS.get(key) : undefined;
  const isTyping = target instanceof Element && target.closest(".editor, select, .defines, .link");
  shortcut?.();
  if (shortcut || (!isTyping && !ctrlKey && !metaKey && !altKey && panel?.press(event))) event.preventDefault();
});
addEventListener("hashchange", () => modelBar.followLink());
addEventListener("storage", () => modelBar.update());
addEventListener("beforeunload", (event) => shelf.hasUnstored && event.preventDefault());
addEventListener("unhandledrejection", ({ reason }) => tell(`This is a bug in Whorl: ${reason}`));

document.body.append(
  element(
    "header",
    "masthead",
    element("span", "logo"),
    element("h1", "", "Whorl ", element("span", "faint", "playground · a model checker for Promela")),
    element("p", "faint", `Runs on your machine, and sends nothing anywhere · ${DATA.version}`),
  ),
  Object.assign(
    element(
      "div",
      "workbench",
      element("section", "model", modelBar.root, editor.root, editor.stateSlot, element("footer", "", status, storage)),
      element("section", "results", runBar.root, stale, output),
    ),
    { role: "main" },
  ),
  toast,
);
showModel();
void modelBar.followLink();
