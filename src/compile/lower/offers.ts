import type { Transition } from "../../ir/model";
import type { Offer } from "../../ir/offers";
import { BLOCKED, type Command, choice, first, when } from "../../system/command";
import { binary, joined, not, type Term, ZERO } from "../../system/term";

/** The command for a location's offer, given that for each transition. */
export function lowerOffer(offer: Offer, lower: (transition: Transition) => Command): Command {
  switch (offer.kind) {
    case "option":
      return lower(offer.transition);
    case "any":
    case "first":
      return (offer.kind === "any" ? choice : first)(offer.parts.map((part) => lowerOffer(part, lower)));
    case "barred": {
      const part = lowerOffer(offer.part, lower);
      return part === BLOCKED
        ? part
        : when({ kind: "enabled", command: lowerOffer(offer.rival, lower) }, BLOCKED, part);
    }
  }
}

/** Whether the offer has, among its executable transitions, one of which `test` is true. */
export function someOffered(
  offer: Offer,
  lower: (transition: Transition) => Command,
  test: (transition: Transition, command: Command) => Term,
): Term {
  const isBlocked = (rival: Offer): Term => not({ kind: "enabled", command: lowerOffer(rival, lower) });
  const unless = (rival: Offer | undefined, part: Offer): Term => {
    const found = someOffered(part, lower, test);
    return found === ZERO || !rival ? found : binary("&&", isBlocked(rival), found);
  };
  if (offer.kind === "option") return test(offer.transition, lower(offer.transition));
  if (offer.kind === "barred") return unless(offer.rival, offer.part);
  const { kind, parts } = offer;
  const before = (at: number): Offer | undefined =>
    kind === "first" && at > 0 ? { kind: "any", parts: parts.slice(0, at) } : undefined;
  return joined(
    "||",
    parts.map((part, at) => unless(before(at), part)),
  );
}
