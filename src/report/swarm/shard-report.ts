import type { ProcessId, Trace } from "../../trace/trace";
import type { Report } from "../report";
import { REASONS } from "../words";

type Test = (value: unknown) => boolean;

const text: Test = (value) => typeof value === "string";
const amount: Test = (value) => typeof value === "number" && value >= 0;
const count: Test = (value) => amount(value) && Number.isSafeInteger(value);

function oneOf(...allowed: unknown[]): Test {
  return (value) => allowed.includes(value);
}

function optional(test: Test): Test {
  return (value) => value === undefined || test(value);
}

function nullable(test: Test): Test {
  return (value) => value === null || test(value);
}

function listOf(test: Test): Test {
  return (value) => Array.isArray(value) && value.every(test);
}

function record(members: Readonly<Record<string, Test>>): Test {
  const entries = Object.entries(members);
  return (value) => value instanceof Object && entries.every(([key, test]) => test(Reflect.get(value, key)));
}

function some(...tests: Test[]): Test {
  return (value) => tests.some((test) => test(value));
}

const limit = oneOf("time-limit", "memory-limit", "cancelled");
const processId = { pid: count, process: text };
const statement = { ...processId, file: text, line: count, text };
const excerpt = { file: text, line: count, column: count, message: text, source: text, length: count };
const named = { name: text, value: text };
const values = listOf(record(named));
const changes = listOf(record({ ...named, kind: oneOf("variable", "channel", "atom"), pid: optional(count) }));
const diagnostics = listOf(record({ ...excerpt, notes: listOf(record(excerpt)), model: optional(text) }));
const wait = record({
  ...{ ...statement, values },
  status: oneOf("blocked", "resting", "passed-over"),
  options: listOf(text),
  cause: optional(oneOf("provided", "process-limit")),
});
const step = record({
  ...{ ...statement, index: count, changes },
  partner: optional(record(statement)),
  rewrites: optional(record(named)),
  output: optional(text),
  failure: optional(text),
  starts: optional(record(processId)),
  receives: optional(text),
  skipped: optional(record({ steps: count, messages: nullable(count), changes, processes: listOf(record(processId)) })),
});
const message = record({
  ...{ step: count, channel: text, from: text, fromPid: count, text },
  received: nullable(count),
  to: nullable(text),
  toPid: nullable(count),
});
const traceMembers = record({
  length: count,
  cycleStart: nullable(count),
  explanation: record({ summary: text, at: optional(record(excerpt)), atoms: values, values, waiting: listOf(wait) }),
  processes: listOf(record({ ...processId, label: text })),
  initial: changes,
  steps: listOf(step),
  messages: listOf(message),
  limit: optional(limit),
});
const trace: Test = (value) => traceMembers(value) && isCoherent(value as Trace);

/** The views look a step's process up, and count on the order of the steps. */
function isCoherent({ length, cycleStart, processes, steps, messages }: Trace): boolean {
  const known = new Set(processes.map(({ pid, process }) => `${pid} ${process}`));
  const isKnown = ({ pid, process }: ProcessId): boolean => known.has(`${pid} ${process}`);
  return (
    (cycleStart ?? 0) <= length &&
    steps.every(
      (step, at) => step.index < (steps[at + 1]?.index ?? length) && [step, step.partner ?? step].every(isKnown),
    ) &&
    messages.every(({ step, received }) => Math.max(step, received ?? 0) < length)
  );
}

const coverage = some(
  record({ store: oneOf("compact"), omissionProbability: amount }),
  record({ store: oneOf("bitstate"), estimatedCoverage: record({ low: amount, high: amount }) }),
);
const figures = record({
  ...{ model: text, check: text, states: amount, seconds: amount, notes: listOf(text) },
  engine: optional(text),
  exactStates: optional((value) => text(value) && /^\d+$/.test(String(value))),
});
const verdict = some(
  record({ verdict: oneOf("holds"), witness: optional(trace) }),
  record({ verdict: oneOf("violated"), trace, trail: optional(text) }),
  record({ verdict: oneOf("inconclusive"), reason: oneOf(...Object.keys(REASONS)), coverage: optional(coverage) }),
);
const isReport = record({
  results: listOf((result) => figures(result) && verdict(result)),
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
