import type { Observed } from "../../../ir/refinement";
import type { Departure } from "./refinement-search";

/** Longer lists of values or of alternatives are cut. */
const MOST_LISTED = 8;

/** Says what the implementation did, and what the specification would have allowed. */
export function accountOf(departure: Departure, observed: readonly Observed[], stops: boolean): string {
  const describe = (values: Int32Array, unless?: Int32Array): string => {
    const parts = observed.flatMap(({ name, valueNames }, index) =>
      values[index] === unless?.[index] ? [] : [`${name} = ${valueNames.get(values[index]) ?? values[index]}`],
    );
    return listed(parts, ", ");
  };
  const options = (allowed: readonly Int32Array[], before: Int32Array): string =>
    listed(
      allowed.map((values) => describe(values, before)),
      "; or to ",
    );
  switch (departure.kind) {
    case "no-start":
      return `The initial values of the ${departure.model} cannot be computed.`;
    case "unmapped":
      return "The run reaches a state where a mapping is a run-time error.";
    case "start": {
      const { actual, expected } = departure;
      return `The implementation starts with ${describe(actual, expected)}, but the specification with ${describe(expected, actual)}.`;
    }
    case "step": {
      const { before, actual, allowed } = departure;
      const offer = allowed.length === 0 ? "no change at all" : `only a change to ${options(allowed, before)}`;
      return `The last step goes from ${describe(before, actual)} to ${describe(actual, before)}. There the specification allows ${offer}.`;
    }
    case "stutter": {
      const { before, allowed } = departure;
      const idling = stops ? "stops" : "repeats its cycle for ever";
      return `The run ${idling} with ${describe(before)}, but every fair run of the specification moves on, to ${options(allowed, before)}.`;
    }
  }
}

function listed(items: readonly string[], separator: string): string {
  const more = items.length > MOST_LISTED ? ` (and ${items.length - MOST_LISTED} more)` : "";
  return items.slice(0, MOST_LISTED).join(separator) + more;
}
