import { fingerprint } from "../../base/fingerprint";
import { entry } from "../../base/memo";
import { baseName } from "../../base/span";
import { createStepper } from "../../compile/stepper/stepper";
import type { Actor, Choice, Move, Run } from "../../compile/stepper/types";
import type { Verdict } from "../../engines/result";
import type { Model, Transition } from "../../ir/model";
import { REFINEMENT_CHECK, type Refinement } from "../../ir/refinement";
import { findMove, isFailure } from "../choices";
import { type Confirmation, confirmViolation } from "../confirm/confirm";
import { type Refusal, refusal, TRAIL_FORMAT, type Trail, type TrailSetup } from "./format";
import { nameStatements, statementKey } from "./statements";

/** Depends on the text of the model's files, but not on their paths, line ends or final white space. */
export function fingerprintOf(model: Model): Promise<string> {
  return fingerprint(model.files.map(({ text }) => text.trimEnd()));
}

type Violation = Omit<Extract<Verdict, { kind: "violated" }>, "kind">;

export async function makeTrail(model: Model, check: string, violation: Violation, setup: TrailSetup): Promise<Trail> {
  const { run, account } = violation;
  const used = new Map<Transition, number>();
  const numbersOf = ({ pid, transition }: Actor): number[] => [pid, entry(used, transition, () => used.size)];
  // Equal steps are shared, so that a long run costs one pointer for each.
  const shared = new Map<Transition, Map<number | string, number[]>>();
  const stepOf = (move: Move): number[] => {
    const rendezvous = move.partner ? [...numbersOf(move), ...numbersOf(move.partner)] : undefined;
    const alike = entry(shared, move.transition, () => new Map<number | string, number[]>());
    return entry(alike, rendezvous?.join() ?? move.pid, () => rendezvous ?? numbersOf(move));
  };
  // A choice does not say which proctype its pid has; only executing the run tells.
  const stepper = createStepper(model);
  let state = stepper.initial();
  const steps = Array.from(run.choices, (choice) => {
    const move = isFailure(state) ? undefined : findMove(stepper.moves(state, choice.pid), choice);
    if (!move) throw new Error(`The run for ${check} cannot be executed`);
    state = move.next ?? state;
    return choice.upTo === undefined ? stepOf(move) : [...stepOf(move), choice.upTo];
  });
  const named = nameStatements(model);
  const { defines, includeDirectories, ltl, ctl, formulas, fairness, refines } = setup;
  return {
    format: TRAIL_FORMAT,
    version: steps.some(({ length }) => length === 3) ? 2 : 1,
    model: baseName(model.files[0].path),
    fingerprint: await fingerprintOf(model),
    defines,
    includeDirectories,
    ltl,
    ctl,
    ...(formulas !== undefined && { formulas }),
    ...(refines && check === REFINEMENT_CHECK && { refines }),
    check,
    ...(account && { summary: account.summary }),
    fairness,
    cycleStart: run.cycleStart ?? null,
    statements: [...used.keys()].flatMap((transition) => named.get(transition) ?? []),
    steps,
  };
}

export type Replay = Refusal | { readonly kind: Exclude<Confirmation["kind"], "rejected">; readonly run: Run };

/** The trail's run, once it is known to belong to the model and to violate its check. Load the model as it says. */
export async function replayTrail(model: Model, trail: Trail, refinement?: Refinement): Promise<Replay> {
  if (trail.fingerprint !== (await fingerprintOf(model))) {
    return refusal(
      `the trail was made from another text of '${trail.model}' or of a file that it includes; verify the model again`,
    );
  }
  const ids = new Map([...nameStatements(model)].map(([{ id }, statement]) => [statementKey(statement), id]));
  const transitions = trail.statements.map((statement) => ids.get(statementKey(statement)));
  const choices: Choice[] = [];
  for (const step of trail.steps) {
    const [pid, statement, partner, partnerStatement = statement] = step;
    const [transition, received] = [transitions[statement], transitions[partnerStatement]];
    if (transition === undefined || received === undefined) {
      return refusal(`the trail is damaged: step ${choices.length + 1} names no statement of the model`);
    }
    choices.push({
      pid,
      transition,
      ...(step.length === 3 && { upTo: step[2] }),
      ...(step.length === 4 && { partner: { pid: partner, transition: received } }),
    });
  }
  const run = { choices, cycleStart: trail.cycleStart ?? undefined };
  const confirmation = confirmViolation(model, trail.check, trail.fairness, run, refinement);
  if (confirmation.kind === "rejected") return refusal(`the trail shows no violation: ${confirmation.reason}`);
  return { kind: confirmation.kind, run };
}
