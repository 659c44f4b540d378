import { type Diagnostic, distinct, unplacedDiagnostic } from "../../base/diagnostic";
import { counted } from "../../base/grouped";
import { checksIn, EMPTY_REPORT, type Report, type Result, type Shard } from "../report";
import { parseReport } from "./shard-report";

export interface ShardFile {
  readonly path: string;
  readonly text: string;
}

type ShardReport = Report & { readonly shard: Shard; readonly path: string };
type Answer = { readonly result: Result; readonly index: number };

/**
 * Shards do not divide the states between them: each searches all that it can. So one shard's counterexample or
 * complete search settles a check, and no number of incomplete ones does.
 */
export function mergeShards(files: readonly ShardFile[]): Report {
  const errors: Diagnostic[] = [];
  const shards = new Map<number, ShardReport>();
  for (const { path, text } of files) {
    const report = parseReport(text);
    const objection = objectionTo(report, shards);
    errors.push(...(report?.errors ?? []));
    if (objection) errors.push(unplacedDiagnostic(path, objection));
    else if (report?.shard) shards.set(report.shard.index, { ...report, shard: report.shard, path });
  }
  const reports = [...shards.values()].sort((a, b) => a.shard.index - b.shard.index);
  if (reports.length === 0) return { ...EMPTY_REPORT, errors: distinct(errors) };

  const answers = new Map<string, Answer[]>();
  for (const { results, shard } of reports) {
    for (const result of checksIn(results)) {
      const key = JSON.stringify([result.model, result.check]);
      if (!answers.has(key)) answers.set(key, []);
      answers.get(key)?.push({ result, index: shard.index });
    }
  }
  const { count } = reports[0].shard;
  const missing = unplacedDiagnostic("", `only ${reports.length} of ${counted(count, "shard")} reported`);
  return {
    results: [...answers.values()].map(bestOf),
    errors: distinct(errors),
    warnings: distinct([...reports.flatMap(({ warnings }) => warnings), ...(reports.length < count ? [missing] : [])]),
    unreached: reports.find(({ unreached }) => unreached.length > 0)?.unreached ?? [],
  };
}

function objectionTo(report: Report | undefined, shards: ReadonlyMap<number, ShardReport>): string | undefined {
  if (!report) return "this is not a whole report of 'whorl verify --json'; was its shard killed, or the file damaged?";
  if (report.results.length === 0) return "this report has no verdict";
  if (!report.shard) return "this report was made without --shard";
  const { index, count, question } = report.shard;
  const [first = { shard: report.shard, path: "" }] = shards.values();
  if (question !== first.shard.question) {
    return `this shard checked another model, or other macros, formulas or fairness, than ${first.path}`;
  }
  if (count !== first.shard.count)
    return `this is a shard of ${count}, but ${first.path} is one of ${first.shard.count}`;
  const twin = shards.get(index);
  return twin && `this is shard ${index}, and so is ${twin.path}`;
}

/** The shortest counterexample, else a proof, else the search that got furthest. */
function bestOf(answers: readonly Answer[]): Result {
  const rank = ({ result }: Answer): number => ["violated", "holds", "inconclusive"].indexOf(result.verdict);
  const cost = ({ result }: Answer): number => (result.verdict === "violated" ? result.trace.length : -result.states);
  const [{ result, index }] = answers.toSorted((a, b) => rank(a) - rank(b) || cost(a) - cost(b));
  const agreeing = answers.filter((answer) => answer.result.verdict === result.verdict).length;
  const all = counted(answers.length, "shard");
  const note = {
    violated: `Found by ${agreeing} of ${all}; the run shown is from shard ${index}.`,
    holds: `Shard ${index} completed the search.`,
    inconclusive: `Nothing was found by ${all}; the figures are those of shard ${index}, which got furthest.`,
  }[result.verdict];
  return { ...result, notes: [...result.notes, note] };
}
