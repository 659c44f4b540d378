import type { Run } from "../compile/stepper/types";
import type { Verdict } from "../engines/result";
import type { Model } from "../ir/model";
import { markingAfter, NET_CHECKS, pumpedPlaces } from "../ir/net";
import { netOf } from "../ir/net-model";
import { transitionsOf } from "./questions";

const MAX_NAMED = 8;

function listed(items: readonly string[]): string {
  const more = items.length - MAX_NAMED;
  return more > 1 ? `${items.slice(0, MAX_NAMED).join(", ")} and ${more} more` : items.join(", ");
}

function nameOf({ globals }: Model, place: number): string {
  return globals.variables[place].path[0].name;
}

export function pumpSummary(model: Model, run: Run): string {
  const lap = transitionsOf(run).slice(run.cycleStart);
  const places = listed(pumpedPlaces(netOf(model), lap).map((place) => nameOf(model, place)));
  const names = listed(lap.map((id) => model.processTypes[0].transitions[id].text));
  return `The net is unbounded: ${names} can fire for ever, and each lap leaves more tokens in ${places}.`;
}

/** Says what a run shows about one of a net's own checks. */
export function withAccount(model: Model, check: string, verdict: Verdict): Verdict {
  if (!NET_CHECKS.includes(check)) return verdict;
  // A witness would show only one of the many paths that these checks speak of.
  if (verdict.kind !== "violated") return verdict.kind === "holds" ? { kind: "holds" } : verdict;
  const summed = (summary: string): Verdict => ({ ...verdict, account: { summary } });
  if (check === "bounded") return summed(pumpSummary(model, verdict.run));
  if (check === "safe") {
    const crowded = [...markingAfter(netOf(model), transitionsOf(verdict.run))].flatMap((tokens, place) =>
      tokens > 1 ? `${nameOf(model, place)} = ${tokens}` : [],
    );
    return summed(`The run ends with more than one token in a place: ${listed(crowded)}.`);
  }
  return check === "deadlock" ? { kind: "violated", run: verdict.run } : verdict;
}
