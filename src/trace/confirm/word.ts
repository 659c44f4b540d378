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
  if (!closes(executor, [whole.end, again.end], lap, rules.ignored()))
    return "the cycle does not return to the state at which it began";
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

/** A forgotten field of a message leaves its queue only after as many laps as the queue is long. */
function closes(
  executor: Executor,
  [start, end]: readonly [StepState, StepState],
  lap: Iterable<Choice>,
  ignored: ReadonlySet<Variable>,
): boolean {
  const { stepper } = executor;
  const first = stepper.snapshot(start);
  let laps = Math.max(0, ...first.channels.map(({ messages }) => messages.length));
  for (let [before, state] = [essence(first, ignored), end]; ; ) {
    const after = essence(stepper.snapshot(state), ignored);
    if (after === before) return true;
    const further = laps-- > 0 && executor.execute(state, lap);
    if (typeof further !== "object" || !further.last?.next) return false;
    [before, state] = [after, further.end];
  }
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
