import type { InvalidEnd } from "../../../compile/lower/model-lowering";
import { keepsControl, mayBlock } from "../../../ir/control-flow";
import { isTimeout } from "../../../ir/expression";
import { type Location, MAX_PROCESSES, type Model, type ProcessType, type Transition } from "../../../ir/model";
import { overridingAt } from "../../../ir/offers";
import { someExpression, systemExpressions, typesRunBy } from "../../../ir/traverse";
import { mostChildren } from "../../../por/ample/process-count";
import { conditional } from "../../../system/term";

/** No statement of the user's has this text. */
export const DETOUR_TEXT = "";

function isRun({ action }: Transition): boolean {
  return action.kind === "run";
}

function offersRun({ levels }: Location): boolean {
  return levels.flat().some(isRun);
}

/** Whether a `run` that is blocked can let a step happen, or fail, that otherwise would not. */
export function blockedRunShows(model: Model): boolean {
  return (
    systemExpressions(model).some((expression) => someExpression(expression, isTimeout)) ||
    model.processTypes.some(({ locations, deterministic }) =>
      locations
        .filter(offersRun)
        .some((location) => deterministic || location.insideDStep || [...overridingAt(location)].some(isRun)),
    )
  );
}

/**
 * The `run`s that can find the pids used up, or take the last. That is all of them, unless one process starts the rest
 * of the model with few children: those are early that it starts before any child can have started another.
 */
function lateRuns(model: Model): Set<Transition> {
  const { processTypes, initialProcesses } = model;
  const starts = (type: number): boolean => typesRunBy(processTypes[type]).length > 0;
  const runs = processTypes.flatMap(({ transitions }) => transitions.filter(isRun));
  const [root, other] = initialProcesses.map(({ processType }) => processType).filter(starts);
  const isSoleRoot = other === undefined && !processTypes.flatMap(typesRunBy).includes(root);
  if (!isSoleRoot || initialProcesses.length + mostChildren(model, root) >= MAX_PROCESSES) return new Set(runs);
  const type = processTypes[root];
  const held = new Set(type.transitions.filter(({ action }) => action.kind === "run" && starts(action.processType)));
  const later = new Set<Transition>();
  for (const step of held) {
    const next = type.locations[step.target];
    const goesOn = keepsControl(type, step) && step.action.kind !== "send" && (offersRun(next) || !mayBlock(next));
    for (const following of next.levels.flat()) (goesOn ? held : later).add(following);
  }
  for (const { target } of later) for (const following of type.locations[target].levels.flat()) later.add(following);
  return new Set(runs.filter((run) => later.has(run) || !type.transitions.includes(run)));
}

/** The locations at which a process can wait for a pid, and whether that can end an atomic sequence. */
function waitingPoints({ transitions, locations }: ProcessType, late: ReadonlySet<Transition>): Map<number, boolean> {
  const inside = new Set(transitions.filter(({ atomic }) => atomic).map(({ target }) => target));
  const waits = (location: Location): boolean => location.levels.flat().some((step) => late.has(step));
  return new Map(
    locations.flatMap((location, at) => (waits(location) && mayBlock(location) ? [[at, inside.has(at)]] : [])),
  );
}

export function blockedRunBreaksAtomicity(model: Model): boolean {
  const late = lateRuns(model);
  return model.processTypes.some((type) => [...waitingPoints(type, late).values()].includes(true));
}

/** Also gives the locations at which the process has given up. */
function withDetours(type: ProcessType, late: ReadonlySet<Transition>): { type: ProcessType; givenUp: Set<number> } {
  const [locations, transitions] = [[...type.locations], [...type.transitions]];
  const givenUp = new Set<number>();
  for (const [at, isAtomic] of waitingPoints(type, late)) {
    const location = type.locations[at];
    const detourTo = (levels: Location["levels"]): Transition => {
      const target = locations.push({ ...location, levels }) - 1;
      const action = { kind: "guard", condition: { kind: "constant", value: 1 } } as const;
      const { span } = location;
      transitions.push({
        id: transitions.length,
        action,
        target,
        isElse: false,
        atomic: false,
        span,
        text: DETOUR_TEXT,
      });
      return transitions[transitions.length - 1];
    };
    const giveUp = detourTo(location.levels.map((level) => level.filter((step) => !isRun(step))));
    givenUp.add(giveUp.target);
    const detours = isAtomic ? [giveUp, detourTo(location.levels)] : [giveUp];
    locations[at] = { ...location, levels: location.levels.with(-1, [...(location.levels.at(-1) ?? []), ...detours]) };
  }
  return { type: { ...type, locations, transitions }, givenUp };
}

/**
 * A model that needs no limit on pids to do all that this one does, unless `blockedRunShows`.
 *
 * A blocked `run` then has only two effects. It can end an atomic sequence, so there the process gets a step that does
 * only that. And it can stay blocked for good, so wherever it could, the process gets a step that gives it up. A state in
 * which it stays blocked has all pids in use, and the last by a process that has not finished, or that would be removed.
 * So a stop at which somebody has given up counts as a deadlock just if a process of a late type is unfinished.
 */
export function withHeldRuns(model: Model): { model: Model; invalidEnd: InvalidEnd } {
  const runs = lateRuns(model);
  const types = model.processTypes.map((type) => withDetours(type, runs));
  const late = new Set([...runs].flatMap(({ action }) => (action.kind === "run" ? action.processType : [])));
  if (model.initialProcesses.length >= MAX_PROCESSES) late.add(model.initialProcesses[MAX_PROCESSES - 1].processType);
  return {
    model: { ...model, processTypes: types.map(({ type }) => type) },
    invalidEnd: (someProcess, usual) =>
      conditional(
        someProcess(({ process, location }) => types[process.processType].givenUp.has(location)),
        someProcess(({ process, location }) => late.has(process.processType) && location !== process.type.final),
        usual,
      ),
  };
}
