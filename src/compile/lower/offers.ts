import type { Transition } from "../../ir/model";
import type { Offer } from "../../ir/offers";
import { BLOCKED, type Command, choice, first, when } from "../../system/command";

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
