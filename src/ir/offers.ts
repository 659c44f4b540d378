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

/** Whether a transition's own guard passes; undefined if it may or may not. */
export type Passes = (transition: Transition) => boolean | undefined;

/** Adds the offer's transitions that can be executable, and says whether one of them is. */
function collect(offer: Offer, passes: Passes, found: Transition[]): boolean | undefined {
  if (offer.kind === "option") {
    const truth = passes(offer.transition);
    if (truth !== false) found.push(offer.transition);
    return truth;
  }
  if (offer.kind === "barred") {
    const isBarred = collect(offer.rival, passes, []);
    const truth = isBarred !== true && collect(offer.part, passes, found);
    return truth && isBarred === undefined ? undefined : truth;
  }
  let truth: boolean | undefined = false;
  for (const part of offer.parts) {
    const own = collect(part, passes, found);
    if (truth !== true && own !== false) truth = own;
    if (truth && offer.kind === "first") break;
  }
  return truth;
}

/** The transitions that can be executable. If `passes` decides every guard, they are just those that are. */
export function executableAt(location: Location, passes: Passes): Transition[] {
  const found: Transition[] = [];
  collect(offerAt(location), passes, found);
  return found;
}

/** The transitions whose being executable takes another one away. */
export function overridingAt(location: Location): Set<Transition> {
  const found = new Set<Transition>();
  const visit = (offer: Offer, overrides: boolean): void => {
    if (offer.kind === "option") {
      if (overrides) found.add(offer.transition);
    } else if (offer.kind === "barred") {
      visit(offer.rival, true);
      visit(offer.part, overrides);
    } else {
      for (const part of offer.parts) visit(part, overrides || (offer.kind === "first" && part !== offer.parts.at(-1)));
    }
  };
  visit(offerAt(location), false);
  return found;
}
