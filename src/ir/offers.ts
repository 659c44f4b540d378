import type { Location, Transition } from "./model";

/**
 * Which of a location's transitions are executable, given those whose own guards pass. This is the one statement of
 * the rules for `else`, `unless` and `d_step`.
 */
export type Offer =
  | { readonly kind: "option"; readonly transition: Transition }
  /** All of the parts that are executable, or only the first. */
  | { readonly kind: "any" | "first"; readonly parts: readonly Offer[] }
  /** The part, unless `rival` is executable. The rival's own transitions are offered elsewhere. */
  | { readonly kind: "barred"; readonly part: Offer; readonly rival: Offer };

function among(kind: "any" | "first", parts: readonly Offer[]): Offer {
  return parts.length === 1 ? parts[0] : { kind, parts };
}

function option(transition: Transition): Offer {
  return { kind: "option", transition };
}

/** The transitions in runs: those that open one `d_step` go together, and every other stands alone. */
export function alternativesIn(level: readonly Transition[]): Transition[][] {
  const runs: Transition[][] = [];
  for (const transition of level) {
    const last = runs.at(-1);
    if (last && transition.dStepEntry !== undefined && last[0].dStepEntry === transition.dStepEntry)
      last.push(transition);
    else runs.push([transition]);
  }
  return runs;
}

/** An `else` yields to all that stands before it in its level, and a `d_step` takes its first executable option. */
function levelOffer(level: readonly Transition[]): Offer {
  let before: Offer[] = [];
  for (const run of alternativesIn(level)) {
    if (before.length === 0 || !run.some(({ isElse }) => isElse)) before.push(among("first", run.map(option)));
    else if (run.length === 1) before = [among("first", [among("any", before), option(run[0])])];
    else {
      const rival = among("any", [...before]);
      const parts = run.map(
        (step): Offer => (step.isElse ? { kind: "barred", part: option(step), rival } : option(step)),
      );
      before.push(among("first", parts));
    }
  }
  return among("any", before);
}

const offers = new WeakMap<Location, Offer>();

/** An escape of `unless` comes before the main sequence, and an outer one before an inner. */
export function offerAt(location: Location): Offer {
  const { levels, insideDStep } = location;
  const offer =
    offers.get(location) ?? among("first", insideDStep ? levels.flat().map(option) : levels.map(levelOffer));
  offers.set(location, offer);
  return offer;
}
