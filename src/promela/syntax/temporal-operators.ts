import type { TemporalBinaryOperator, TemporalUnaryOperator } from "./ast";

function bySpelling<Operator extends string>(
  spellings: Partial<Record<Operator, string>>,
): ReadonlyMap<string, Operator> {
  const entries = Object.entries(spellings) as [Operator, string][];
  return new Map(entries.flatMap(([operator, list]) => list.split(" ").map((spelling) => [spelling, operator])));
}

const LINEAR_PREFIXES = bySpelling<TemporalUnaryOperator>({
  always: "[] always G",
  eventually: "<> eventually F",
  next: "X next",
  previously: "previously",
  historically: "historically",
  once: "once",
});

export const BRANCHING_PREFIXES = ["AX", "EX", "AF", "EF", "AG", "EG"] as const;

/** The operators that a spelling stands for, outermost first: `GF` is two. None if it is not a prefix operator. */
export function temporalPrefixes(spelling: string): readonly TemporalUnaryOperator[] {
  const single = LINEAR_PREFIXES.get(spelling) ?? BRANCHING_PREFIXES.find((operator) => operator === spelling);
  if (single) return [single];
  return /^[FGX]{2,4}$/.test(spelling) ? [...spelling].flatMap(temporalPrefixes) : [];
}

export const FORMULA_INFIXES = bySpelling<TemporalBinaryOperator | "&&" | "||">({
  "&&": "/\\",
  "||": "\\/",
  implies: "-> --> implies",
  iff: "<-> equivalent",
  until: "U until stronguntil",
  weakUntil: "W weakuntil",
  release: "V R release",
  since: "since",
});
