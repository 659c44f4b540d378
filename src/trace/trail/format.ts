/** The trail file, which docs/counterexamples.md describes. */

import { entry } from "../../base/memo";
import type { Fairness } from "../../machine/search";

export const TRAIL_FORMAT = "whorl-trail";
/** Version 2 adds the steps that count. A trail without any is written as version 1, which every release reads. */
const TRAIL_VERSIONS = [1, 2] as const;

/** How the model was loaded, so that it can be loaded in the same way again. */
export interface TrailSetup {
  readonly defines: readonly string[];
  readonly includeDirectories: readonly string[];
  /** The formulas that were given on the command line. */
  readonly ltl: readonly string[];
  readonly ctl: readonly string[];
  /** For a net: the file that was given to `--formulas`. */
  readonly formulas?: string;
  readonly fairness: Fairness;
  /** For refinement: the specification's file, and the values of `--map` and `--hide`. */
  readonly refines?: { readonly file: string; readonly map: readonly string[]; readonly hide: readonly string[] };
}

export interface TrailStatement {
  readonly process: string;
  /** `file:line:column` with the file's number, then the same for each inline call and include that led there. */
  readonly at: string;
  /** Counts from 0 among the steps of the process that share this place, as in a macro, `for` or `select`. */
  readonly occurrence: number;
  /** For the reader only. */
  readonly text: string;
}

export interface Trail extends TrailSetup {
  readonly format: typeof TRAIL_FORMAT;
  readonly version: (typeof TRAIL_VERSIONS)[number];
  /** The name of the model's file, for the reader only. */
  readonly model: string;
  readonly fingerprint: string;
  readonly check: string;
  /** What the search found out that the run alone does not show, as for CTL and refinement. */
  readonly summary?: string;
  readonly cycleStart: number | null;
  readonly statements: readonly TrailStatement[];
  /**
   * A pid and an index into `statements`; for a rendezvous, the same again for the receiver. A single further number
   * is the value up to which a `select` counts.
   */
  readonly steps: readonly (readonly number[])[];
}

/** One statement or step on each line, so that trails compare well under version control. */
export function* trailPieces({ statements, steps, ...header }: Trail): Generator<string> {
  yield "{\n";
  for (const [key, value] of Object.entries(header)) yield `  "${key}": ${JSON.stringify(value)},\n`;
  yield* listPieces("statements", statements);
  yield ",\n";
  yield* listPieces("steps", steps);
  yield "\n}\n";
}

/** A long run repeats the same few steps. */
function* listPieces(key: string, items: readonly object[]): Generator<string> {
  const lines = new Map<object, string>();
  yield `  "${key}": [`;
  for (const [at, item] of items.entries()) {
    const line = entry(lines, item, () => `,\n    ${JSON.stringify(item)}`);
    yield at === 0 ? line.slice(1) : line;
  }
  yield "\n  ]";
}

export type Refusal = { readonly kind: "refused"; readonly reason: string };

export function refusal(reason: string): Refusal {
  return { kind: "refused", reason };
}

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isCount: Test = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);

const MEMBERS: Readonly<Record<Exclude<keyof Trail, "format" | "version">, Test>> = {
  model: isText,
  fingerprint: isText,
  check: isText,
  summary: (value) => value === undefined || isText(value),
  formulas: (value) => value === undefined || isText(value),
  defines: listOf(isText),
  includeDirectories: listOf(isText),
  ltl: listOf(isText),
  ctl: listOf(isText),
  fairness: (value) => value === "none" || value === "weak" || value === "strong",
  refines: (value) =>
    value === undefined || (isRecord(value) && isText(value.file) && [value.map, value.hide].every(listOf(isText))),
  cycleStart: (value) => value === null || isCount(value),
  statements: listOf(
    (item) => isRecord(item) && [item.process, item.at, item.text].every(isText) && isCount(item.occurrence),
  ),
  steps: listOf(
    (step) =>
      Array.isArray(step) &&
      [2, 3, 4].includes(step.length) &&
      step.every((value, at) => (step.length === 3 && at === 2 ? value === (value | 0) : isCount(value))),
  ),
};

export function parseTrail(text: string): { readonly kind: "parsed"; readonly trail: Trail } | Refusal {
  const data = parseJson(text.replace(/^\uFEFF/, ""));
  if (data === undefined && text.includes(TRAIL_FORMAT)) return refusal("the trail is damaged: it is not valid JSON");
  if (!isRecord(data) || data.format !== TRAIL_FORMAT) {
    return refusal("this is not a Whorl trail; 'whorl verify --trail-dir DIR' writes them");
  }
  if (isCount(data.version) && !TRAIL_VERSIONS.some((version) => version === data.version)) {
    return refusal(
      `the trail has version ${data.version}, and this Whorl reads versions ${TRAIL_VERSIONS.join(" and ")}`,
    );
  }
  const [faulty] = Object.entries({ version: isCount, ...MEMBERS }).find(([key, test]) => !test(data[key])) ?? [];
  if (faulty) return refusal(`the trail is damaged: '${faulty}' is missing or malformed`);
  const trail = data as unknown as Trail;
  if ((trail.cycleStart ?? 0) > trail.steps.length)
    return refusal("the trail is damaged: its cycle starts after its end");
  return { kind: "parsed", trail };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
