import { basename } from "node:path";
import { type Case, defineFlags, GROUPS } from "./cases";
import type { Measurement } from "./measure";

export interface Row {
  readonly item: Case;
  readonly spin: Measurement;
  /** One for each number of workers. */
  readonly whorl: readonly Measurement[];
}

function line(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}

function heading(names: readonly string[], figures: readonly string[]): string {
  return `${line([...names, ...figures])}\n${line([...names.map(() => "---"), ...figures.map(() => "---:")])}`;
}

function withWorkers(count: number): string {
  return count === 1 ? "1 worker" : `${count} workers`;
}

export function caseHeading(workerCounts: readonly number[]): string {
  const tools = ["SPIN", ...workerCounts.map(withWorkers)];
  return heading(
    ["Group", "Model"],
    tools.flatMap((tool) => [`${tool}: states`, "s", "MB"]),
  );
}

export function caseLine({ item, spin, whorl }: Row): string {
  const figures = [spin, ...whorl].flatMap(({ states, seconds, peakBytes }) => [
    states.toLocaleString("en"),
    seconds.toFixed(2),
    (peakBytes / 2 ** 20).toFixed(0),
  ]);
  return line([item.group, [basename(item.model), ...defineFlags(item)].join(" "), ...figures]);
}

/** For each group, the geometric means of SPIN's figures over Whorl's: above 1, Whorl does better. */
export function summary(rows: readonly Row[], workerCounts: readonly number[]): string {
  const lines = GROUPS.flatMap((group) => {
    const members = rows.filter(({ item }) => item.group === group);
    if (members.length === 0) return [];
    return workerCounts.map((count, column) => {
      const ratios = (["seconds", "peakBytes", "states"] as const).map((figure) => {
        const logarithms = members.map(({ spin, whorl }) => Math.log(spin[figure] / whorl[column][figure]));
        return Math.exp(logarithms.reduce((a, b) => a + b) / members.length).toFixed(2);
      });
      return line([group, withWorkers(count), String(members.length), ...ratios]);
    });
  });
  const figures = ["Models", "Time, SPIN / Whorl", "Memory, SPIN / Whorl", "States, SPIN / Whorl"];
  return [heading(["Group", "Whorl with"], figures), ...lines].join("\n");
}
