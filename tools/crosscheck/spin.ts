import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Answer } from "./whorl";

const CACHE = join(tmpdir(), "whorl-crosscheck");
const COMPILER = process.env.CC ?? "cc";
const SECONDS_PER_COMMAND = 10;
const MAX_STATES = 100_000;

type Outcome = Pick<Answer, "verdict" | "states"> & { readonly report: string };
/** Runs one build of SPIN's verifier. There is no outcome if the search was incomplete. */
type Verifier = (...args: readonly string[]) => Outcome | undefined;

/** The answers of SPIN that can be trusted, with all its optimisations off. None if it refuses the model. */
export function askSpin(model: string): readonly Answer[] {
  const cached = join(CACHE, `${createHash("sha256").update(model).digest("hex")}.json`);
  if (existsSync(cached)) return JSON.parse(readFileSync(cached, "utf8"));
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, "run-"));
  try {
    const answers = generateVerifier(folder, model) ? collectAnswers(folder, model) : [];
    // Having no answer may be the fault of a busy machine.
    if (answers.length > 0) writeFileSync(cached, JSON.stringify(answers));
    return answers;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function execute(folder: string, command: string, args: readonly string[]): string | undefined {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: folder,
    encoding: "latin1",
    timeout: SECONDS_PER_COMMAND * 1000,
    killSignal: "SIGKILL",
  });
  if (error && "code" in error && error.code !== "ETIMEDOUT") throw error;
  return status === 0 ? stdout + stderr : undefined;
}

function generateVerifier(folder: string, model: string): boolean {
  writeFileSync(join(folder, "model.pml"), model);
  const output = execute(folder, "spin", ["-o1", "-o2", "-o3", "-a", "model.pml"]);
  // SPIN complains of `else` beside a channel operation, and of `unless` on a guard, but verifies both.
  if (output === undefined || /\bError\b(?!: dubious use)/.test(output)) return false;
  // Two changes: `pan -q` reports every state without a successor, and a large search gives up.
  const source = readFileSync(join(folder, "pan.c"), "latin1")
    .replaceAll("!endstate()", "(strict || !endstate())")
    .replaceAll("now._nr_pr == 0 && (!strict", "!strict && now._nr_pr == 0 && (!strict")
    .replaceAll("nstates++;", `if (nstates++ > ${MAX_STATES}) exit(1);`);
  writeFileSync(join(folder, "pan.c"), source, "latin1");
  return true;
}

function compile(folder: string, name: string, flags: readonly string[]): Verifier {
  const built = execute(folder, COMPILER, ["-w", "-DNOREDUCE", "-DNFAIR=4", ...flags, "-o", name, "pan.c"]);
  return (...args) => {
    if (built === undefined) return undefined;
    const report = execute(folder, `./${name}`, ["-n", "-b", "-w16", "-m30000", ...args]) ?? "";
    const errors = /errors: (\d+)/.exec(report);
    if (!errors || /depth limit|VECTORSZ|too many|NFAIR/.test(report)) return undefined;
    if (errors[1] !== "0") return { verdict: "violated", report };
    return { verdict: "holds", states: Number(/(\d+) states, stored/.exec(report)?.[1]), report };
  };
}

function collectAnswers(folder: string, model: string): Answer[] {
  const safety = compile(folder, "safety", ["-DSAFETY", "-DNOCLAIM"]);
  const assertions = safety("-E");
  if (!assertions) return [];
  const { verdict, states } = assertions;
  const answers: Answer[] = [{ check: "assertions", fairness: "none", verdict, states }];
  const deadlock = safety("-A");
  // Even with -A, a run-time error ends the search or lets it go on with nonsense.
  const trusted = verdict === "holds" || !/\b(row|mine|tail)\[\w \+/.test(model);
  if (deadlock && trusted && (deadlock.verdict === "holds" || /pan:1: invalid end state/.test(deadlock.report))) {
    answers.push({ check: "deadlock", fairness: "none", verdict: deadlock.verdict });
  }
  // A failed assertion would also end the searches for cycles.
  if (verdict === "violated") return answers;

  const { flags, searches } = cycleSearches(model);
  if (searches.length === 0) return answers;
  // With -f, SPIN misses the violations on runs that stop, and on those where `provided` or a priority bars a process.
  const neverStops = flags.includes("-DNP") || safety("-A", "-q")?.verdict === "holds";
  const fairSearchIsComplete = neverStops && !/provided|priority/.test(model);
  const cycles = compile(folder, "cycles", flags);
  for (const { check, args } of searches) {
    const plain = cycles("-E", ...args);
    if (!plain) continue;
    answers.push({ check, fairness: "none", verdict: plain.verdict });
    const fair = plain.verdict === "violated" ? cycles("-E", "-f", ...args) : undefined;
    // With -f, SPIN also takes a run that stops for accepting if it merely passed an accept label.
    if (fair && (fair.verdict === "holds" ? fairSearchIsComplete : !/accept stutter/.test(fair.report))) {
      answers.push({ check, fairness: "weak", verdict: fair.verdict });
    }
  }
  return answers;
}

interface CycleSearches {
  readonly flags: readonly string[];
  readonly searches: readonly { readonly check: string; readonly args: readonly string[] }[];
}

/** A generated model has properties of one kind only. */
function cycleSearches(model: string): CycleSearches {
  if (/^never/m.test(model)) return { flags: [], searches: [{ check: "never", args: ["-a"] }] };
  if (/\baccept\d:/.test(model)) return { flags: [], searches: [{ check: "acceptance", args: ["-a"] }] };
  if (/\bprogress\d:/.test(model)) return { flags: ["-DNP"], searches: [{ check: "progress", args: ["-l"] }] };
  const names = [...model.matchAll(/^ltl (\w+)/gm)].map(([, name]) => name);
  return { flags: [], searches: names.map((name) => ({ check: `ltl:${name}`, args: ["-a", "-N", name] })) };
}
