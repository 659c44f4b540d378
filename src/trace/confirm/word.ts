import type { Choice, Run, Snapshot, StepState } from "../../compile/stepper/types";
import type { Variable } from "../../ir/expression";
import type { Obligation } from "../../ir/fair-steps";
import type { Fairness } from "../../machine/search";
import { enabledIn } from "../choices";
import type { Executor, Letter, Stretch } from "./execute";

/** What a property sees of a run. */
export interface Word {
  /**
   * - finite: nothing is said about what follows.
   * - stopped: nothing can follow, so the last letter repeats.
   * - hidden-cycle: the cycle never leaves an atomic sequence, so the last letter repeats.
   */
  readonly kind: "finite" | "stopped" | "hidden-cycle" | "cycle";
  readonly letters: readonly Letter[];
  /** Where the letters start to repeat; for a finite word, its last letter. */
  readonly cycleStart: number;
  /** The choices that lead to the repeating part, and for a "cycle" those of one lap. */
  readonly prefix: Iterable<Choice>;
  readonly lap: Iterable<Choice>;
  /** For a "cycle": see `Stretch`. */
  readonly passesAccept?: boolean;
}

export interface WordRules {
  readonly fairness: Fairness;
  /** The variables on which a cycle need not close, since they decide nothing. */
  readonly ignored: () => ReadonlySet<Variable>;
  /** A fair step that a cycle from this state treats unfairly. */
  readonly neglected?: (start: StepState, lap: Iterable<Choice>) => Obligation | undefined;
}

/** Executes the run. A string says why it is not a run of the model, or not a fair one. */
export function readWord(executor: Executor, start: StepState, run: Run, rules: WordRules): Word | string {
  const { choices, cycleStart = choices.length } = run;
  const letters: Letter[] = [];
  const whole = executor.execute(start, choices, { letters });
  if (typeof whole === "number") return cannotExecute(whole);
  if (whole.last && !whole.last.next) return "the run ends in a run-time error";
  const { exclusive } = executor.stepper.moves(whole.end);

  if (cycleStart === choices.length) {
    const isStopped = enabledIn(executor.stepper, whole.end).size === 0;
    if (run.cycleStart !== undefined && !isStopped) return "the run is said to stop, but a process can still move";
    if (!exclusive) letters.push(executor.letter(whole.end));
    return {
      kind: isStopped ? "stopped" : "finite",
      letters,
      cycleStart: letters.length - 1,
      prefix: choices,
      lap: [],
    };
  }

  // The first lap may still overwrite values that the search had forgotten, so the second is the one that must close.
  const lap = choices.slice(cycleStart);
  const lapStart = letters.length;
  const again = executor.execute(whole.end, lap, { letters, countsEnabled: rules.fairness !== "none" });
  if (typeof again === "number" || !again.last?.next) return "the cycle cannot be repeated";
  const ignored = rules.ignored();
  const [first, second] = [whole.end, again.end].map((state) => essence(executor.stepper.snapshot(state), ignored));
  if (first !== second) return "the cycle does not return to the state at which it began";
  const starved = starvedProcess(again, letters.length - lapStart, rules.fairness);
  if (starved !== undefined) return `the cycle is not ${rules.fairness}ly fair to process ${starved}`;
  const step = letters.length > lapStart && rules.neglected?.(whole.end, lap);
  if (step) return `the cycle is not fair to the statement '${step.label}' of process ${step.pid}`;

  return letters.length === lapStart
    ? { kind: "hidden-cycle", letters, cycleStart: letters.length - 1, prefix: choices, lap: [] }
    : { kind: "cycle", letters, cycleStart: lapStart, prefix: choices, lap, passesAccept: again.passesAccept };
}

export function cannotExecute(index: number): string {
  return `step ${index + 1} cannot be executed`;
}

function essence({ globals, processes, channels, monitor }: Snapshot, ignored: ReadonlySet<Variable>): string {
  const kept = (values: Snapshot["globals"]): unknown =>
    [...values].flatMap(([variable, elements]) => (ignored.has(variable) ? [] : [elements]));
  return JSON.stringify([
    kept(globals),
    processes.map(({ type, location, priority, locals }) => [type.name, location, priority, kept(locals)]),
    channels.map(({ messages }) => messages),
    monitor?.location,
  ]);
}

function starvedProcess({ passedOver }: Stretch, visibleStates: number, fairness: Fairness): number | undefined {
  const needed = fairness === "weak" ? visibleStates : 1;
  return [...passedOver].find(([, count]) => count >= needed)?.[0];
}
