import { checkpoint } from "../../base/limits";
import type { Problems } from "../../base/problems";
import type { Action, Location, ProcessType, Transition } from "../../ir/model";
import { type ControlGraph, type ControlNode, type Escape, type Mark, markOf } from "./control-graph";
import { SKIP } from "./declarations";
import { JumpFolding } from "./jump-folding";

export type Automaton = Pick<ProcessType, "locations" | "transitions" | "labelled" | "start" | "final">;

/** The steps that can be the first from a node, in the order in which they are tried. */
function firstSteps(node: ControlNode): ControlNode[] {
  checkpoint();
  return node.kind === "branch" ? node.options.flatMap(firstSteps) : [node];
}

/** Inside a d_step the first executable option is taken, so only an `else` that opens it looks at others. */
function actsAsElse(step: ControlNode): boolean {
  if (!step.isElse || !step.dStep) return step.isElse ?? false;
  let opening = step.dStep.entry;
  while (opening.options.length === 1) [opening] = opening.options;
  return opening === step;
}

/**
 * Outermost first. An `unless` on one option of a choice interrupts its other options too, and as in SPIN
 * those of a later option come first.
 */
function escapesOver(steps: readonly ControlNode[]): Escape[] {
  const escapes = new Set<Escape>();
  for (const step of steps.toReversed()) {
    const added: Escape[] = [];
    for (let around = (step.dStep?.entry ?? step).escape; around && !escapes.has(around); around = around.outer) {
      added.push(around);
    }
    for (const inner of added.reverse()) escapes.add(inner);
  }
  return [...escapes];
}

type Level = readonly ControlNode[];

interface Reachable {
  readonly levelsByNode: ReadonlyMap<ControlNode, readonly Level[]>;
  /** Each once: all the locations under an escape share its level. */
  readonly levels: readonly Level[];
}

function explore(start: ControlNode, final: ControlNode, folding: JumpFolding): Reachable {
  const reached = new Set([start, final]);
  const levels = new Map<ControlNode, Level>();
  const levelFrom = (node: ControlNode): Level => {
    const known = levels.get(node);
    if (known) return known;
    const level = firstSteps(node);
    levels.set(node, level);
    for (const step of level) reached.add(folding.after(step).node);
    return level;
  };
  const levelsByNode = new Map<ControlNode, Level[]>();
  for (const node of reached) {
    const main = levelFrom(node);
    const escapes = node.dStep ? [] : escapesOver(main);
    const above = escapes.map(({ entry }) => levelFrom(folding.settle(entry.next ?? entry, node.keepsControl)));
    levelsByNode.set(node, [...above, main]);
  }
  return { levelsByNode, levels: [...levels.values()] };
}

/** As in SPIN, a label on the guard of an option also marks where that guard leads. */
function collectMarks(nodes: readonly ControlNode[], folding: JumpFolding): Map<ControlNode, Set<Mark>> {
  const marks = new Map<ControlNode, Set<Mark>>();
  const add = (node: ControlNode, mark: Mark): void => {
    marks.set(node, (marks.get(node) ?? new Set<Mark>()).add(mark));
  };
  const passOn = (node: ControlNode, mark: Mark): void => {
    add(node, mark);
    const isOneStep = node.kind !== "branch" || node.options[0].dStep !== undefined;
    if (isOneStep) add(folding.after(node).node, mark);
    else for (const option of node.options) passOn(option, mark);
  };
  const guards = new Set(nodes.flatMap(({ options }) => options));
  for (const node of nodes) {
    for (const mark of node.labels.flatMap((label) => markOf(label) ?? [])) {
      if (guards.has(node) && !node.dStep) passOn(node, mark);
      else add(node, mark);
    }
  }
  return marks;
}

function numberDStepEntries(nodes: readonly ControlNode[]): Map<ControlNode, number> {
  const entries = [...new Set(nodes.flatMap(({ dStep }) => dStep?.entry ?? []))];
  return new Map(entries.flatMap((entry, group) => firstSteps(entry).map((step) => [step, group] as const)));
}

function checkElses(level: Level, problems: Problems): void {
  const [first, second] = level.filter((step) => step.isElse && !step.dStep);
  if (!second) return;
  const related = { span: first.span, message: "the other one" };
  problems.error(second.span, "there is already an 'else' among the options at this point", related);
}

/** `atEnd` is what the closing brace offers. */
export function buildAutomaton(graph: ControlGraph, atEnd: Action | undefined, problems: Problems): Automaton {
  const { nodes, final } = graph;
  const folding = new JumpFolding();
  const start = folding.settle(graph.start, false);
  const { levelsByNode, levels } = explore(start, final, folding);
  for (const level of levels) checkElses(level, problems);
  const located = nodes.filter((node) => levelsByNode.has(node));
  const numbers = new Map(located.map((node, number) => [node, number]));
  const numberOf = (node: ControlNode): number => numbers.get(node) ?? located.length - 1;

  const offered = new Set(levels.flat());
  const dStepEntries = numberDStepEntries(nodes);
  const transitions = new Map<ControlNode, Transition>();
  for (const step of nodes) {
    checkpoint();
    const action = step === final ? atEnd : (step.action ?? (offered.has(step) ? SKIP : undefined));
    if (!action) continue;
    const { node, atomic } = folding.after(step);
    const { span, text } = step;
    const [id, target, dStepEntry] = [transitions.size, numberOf(node), dStepEntries.get(step)];
    transitions.set(step, { id, action, target, isElse: actsAsElse(step), atomic, dStepEntry, span, text });
  }

  const marks = collectMarks(nodes, folding);
  const lowered = new Map(levels.map((level) => [level, level.flatMap((step) => transitions.get(step) ?? [])]));
  const locations = located.map((node): Location => {
    checkpoint();
    const marked = (mark: Mark): boolean => marks.get(node)?.has(mark) ?? false;
    return {
      span: node.span,
      labels: node.labels,
      validEnd: node === final || marked("end"),
      accept: marked("accept"),
      progress: marked("progress"),
      insideDStep: node.dStep !== undefined,
      levels: (levelsByNode.get(node) ?? []).map((level) => lowered.get(level) ?? []),
    };
  });
  const labelled = nodes.flatMap((node) =>
    node.labels.map((label) => ({
      label,
      transitions: firstSteps(node).flatMap((step) => transitions.get(step)?.id ?? []),
    })),
  );
  return {
    locations,
    transitions: [...transitions.values()],
    labelled,
    start: numberOf(start),
    final: numberOf(final),
  };
}
