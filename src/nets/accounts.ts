import type { Verdict } from "../engines/result";
import type { Model } from "../ir/model";
import { markingAfter, NET_CHECKS, type Net, pumpedPlaces } from "../ir/net";
import { transitionsOf } from "./questions";

const MAX_NAMED = 8;

function listed(items: readonly string[]): string {
  const more = items.length - MAX_NAMED;
  return more > 1 ? `${items.slice(0, MAX_NAMED).join(", ")} and ${more} more` : items.join(", ");
}

/** Says what a run shows about one of a net's own checks. */
export function withAccount(model: Model, net: Net, check: string, verdict: Verdict): Verdict {
  if (!NET_CHECKS.includes(check)) return verdict;
  // A witness would show only one of the many paths that these checks speak of.
  if (verdict.kind !== "violated") return verdict.kind === "holds" ? { kind: "holds" } : verdict;
  const nameOf = (place: number): string => model.globals.variables[place].path[0].name;
  const steps = transitionsOf(verdict.run);
  const summed = (summary: string): Verdict => ({ ...verdict, account: { summary } });
  if (check === "bounded") {
    const places = listed(pumpedPlaces(net, steps.slice(verdict.run.cycleStart)).map(nameOf));
    return summed(`The net is unbounded: the cycle can repeat for ever, and each lap leaves more tokens in ${places}.`);
  }
  if (check === "safe") {
    const crowded = [...markingAfter(net, steps)].flatMap((tokens, place) =>
      tokens > 1 ? `${nameOf(place)} = ${tokens}` : [],
    );
    return summed(`The run ends with more than one token in a place: ${listed(crowded)}.`);
  }
  return check === "deadlock" ? { kind: "violated", run: verdict.run } : verdict;
}
