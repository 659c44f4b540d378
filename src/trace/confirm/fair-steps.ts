import type { Actor, Choice, Move, Stepper, StepState } from "../../compile/stepper/types";
import { type Obligation, obligationsBelow } from "../../ir/fair-steps";
import { MAX_PROCESSES, type Model } from "../../ir/model";
import { findMove } from "../choices";

/** A fair step that a cycle, whose choices are known to be executable from this state, treats unfairly. */
export function neglectedStep(
  model: Model,
  stepper: Stepper,
  start: StepState,
  lap: Iterable<Choice>,
): Obligation | undefined {
  const byPid = Array.from({ length: MAX_PROCESSES }, (): Obligation[] => []);
  for (const obligation of obligationsBelow(model, MAX_PROCESSES)) byPid[obligation.pid].push(obligation);
  const of = (actor: Actor | undefined): Obligation[] =>
    (actor ? byPid[actor.pid] : []).filter(
      ({ processType, transitions }) =>
        model.processTypes[processType] === actor?.type && transitions.includes(actor.transition.id),
    );
  const inMove = (move: Move): Obligation[] => [...of(move), ...of(move.partner)];
  const [taken, possible] = [new Set<Obligation>(), new Set<Obligation>()];
  /** Those that are executable in every stored state. */
  let lasting: Set<Obligation> | undefined;
  let state = start;
  for (const choice of lap) {
    const offers = stepper.moves(state);
    const now = offers.moves.filter(({ next }) => next).flatMap(offers.exclusive ? of : inMove);
    for (const obligation of now) possible.add(obligation);
    if (!offers.exclusive) lasting = new Set(now.filter((obligation) => lasting?.has(obligation) ?? true));
    const move = findMove(offers, choice);
    for (const obligation of move ? inMove(move) : []) taken.add(obligation);
    state = move?.next ?? state;
  }
  return [...possible].find(
    (obligation) => !taken.has(obligation) && (obligation.isStrong || lasting?.has(obligation)),
  );
}
