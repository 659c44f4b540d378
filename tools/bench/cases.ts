import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

export const GROUPS = ["raw", "safety", "ltl", "small"] as const;
export type Group = (typeof GROUPS)[number];

/** One line of a list of cases. Every property in a list holds, so that each search is complete. */
export interface Case {
  /** Relative to the list; absolute once read. */
  readonly model: string;
  readonly group: Group;
  readonly defines?: readonly string[];
  /** A formula to check. */
  readonly ltl?: string;
  /** One of the model's own formulas, as `ltl:NAME`. */
  readonly check?: string;
  /** A hash table and a stack of the right size for SPIN's verifier. */
  readonly panArgs?: readonly string[];
}

export function readCases(list: string): Case[] {
  const lines = readFileSync(list, "utf8").split("\n");
  return lines
    .filter((line) => line.trim() !== "")
    .map((line): Case => JSON.parse(line))
    .map((item) => ({ ...item, model: resolve(dirname(list), item.model) }));
}

export function defineFlags({ defines = [] }: Case): string[] {
  return defines.map((define) => `-D${define}`);
}
