import type { Report } from "../report";

type Test = (value: unknown) => boolean;

const text: Test = (value) => typeof value === "string";
const count: Test = (value) => typeof value === "number" && value >= 0;

function oneOf(...allowed: unknown[]): Test {
  return (value) => allowed.includes(value);
}

function optional(test: Test): Test {
  return (value) => value === undefined || value === null || test(value);
}

function listOf(test: Test): Test {
  return (value) => Array.isArray(value) && value.every(test);
}

function record(members: Readonly<Record<string, Test>>): Test {
  const entries = Object.entries(members);
  return (value) => value instanceof Object && entries.every(([key, test]) => test(Reflect.get(value, key)));
}

const statement = { pid: count, process: text, file: text, line: count, text };
const excerpt = { file: text, line: count, column: count, message: text, source: text, length: count };
const values = listOf(record({ name: text, value: text }));
const diagnostics = listOf(record({ ...excerpt, notes: listOf(record(excerpt)) }));
const trace = record({
  length: count,
  cycleStart: optional(count),
  explanation: record({
    summary: text,
    at: optional(record(excerpt)),
    atoms: values,
    values,
    waiting: listOf(record({ ...statement, status: text, values })),
  }),
  processes: listOf(record({ pid: count, process: text, label: text })),
  initial: values,
  steps: listOf(record({ ...statement, index: count, changes: values, partner: optional(record(statement)) })),
  messages: listOf(record({ step: count, channel: text, from: text, text })),
});
const figures = record({ model: text, check: text, states: count, seconds: count, notes: listOf(text) });
const verdicts = [
  record({ verdict: oneOf("holds"), witness: optional(trace) }),
  record({ verdict: oneOf("violated"), trace }),
  record({ verdict: oneOf("inconclusive"), reason: text }),
];
const isReport = record({
  results: listOf((result) => figures(result) && verdicts.some((test) => test(result))),
  errors: diagnostics,
  warnings: diagnostics,
  unreached: listOf(record({ model: text, process: text, file: text, line: count, text })),
  shard: optional(record({ index: count, count, question: text })),
});

/** Undefined unless the text is a whole report, as `--json` prints it. A shard that is killed leaves less. */
export function parseReport(json: string): Report | undefined {
  try {
    const value = JSON.parse(json.trim());
    return isReport(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
