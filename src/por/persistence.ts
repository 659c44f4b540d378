import type { Expression, Variable } from "../ir/expression";
import type { Location, Transition } from "../ir/model";
import { someExpression } from "../ir/traverse";
import { writtenVariables } from "../simplify/inputs";
import type { Access } from "./access";
import { and, FALSE, not, or, TRUE, testCount } from "./conditions";
import type { Effects } from "./effects";
import type { Interference } from "./interference";
import { keepsControl } from "./process-graph";

/** A dearer condition would slow the search more than its rare successes speed it up. */
const MAX_TESTS = 16;
const MAX_SEQUENCE_LOCATIONS = 256;

/** When the steps from a location are a persistent set (Godefroid, "Partial-Order Methods", 1996) and invisible. */
export interface Persistence {
  readonly condition: Expression;
  /** Those that can be executable while the condition is true. */
  readonly steps: readonly Transition[];
}

/** Variables and channel numbers that an atomic sequence may have changed so far. */
type Changes = ReadonlySet<Variable | number>;

/** True whenever the transition is executable, and made of what the location's guards read anyway. */
function enabling({ levels }: Location, transition: Transition): Expression {
  const guardOf = ({ action, isElse }: Transition): Expression | undefined =>
    action.kind === "guard" && !isElse && action.condition.kind !== "constant" ? action.condition : undefined;
  if (!transition.isElse) return guardOf(transition) ?? TRUE;
  const level = levels.find((options) => options.includes(transition)) ?? [];
  const earlier = level.slice(0, level.indexOf(transition));
  return earlier.length > MAX_TESTS ? TRUE : and(...earlier.map((option) => not(guardOf(option) ?? FALSE)));
}

export class PersistenceAnalysis {
  constructor(
    private readonly effects: Effects,
    private readonly interference: Interference,
  ) {}

  at(source: number): Persistence | undefined {
    const location = this.effects.process.type.locations[source];
    const offered = location.levels.flat();
    const possible = new Set(this.effects.graph.stepsAt(source));
    const steps: Transition[] = [];
    let condition = TRUE;
    for (const transition of offered) {
      // A lone option that is blocked gives no step, so nothing depends on whether another process can unblock it.
      const isAlone = offered.length === 1;
      const first = this.effects.ofStep(source, transition, !isAlone || this.mayMeet(transition));
      const isGuard = transition.action.kind === "guard";
      const isEffect = ({ space }: Access): boolean => isGuard && space === "waiting";
      const stable = this.safety(
        first.filter((access) => !isEffect(access)),
        this.changesWithin(transition),
        isAlone,
      );
      if (stable === FALSE) return undefined;
      const rest = possible.has(transition)
        ? and(this.safety(first.filter(isEffect), new Set(), false), this.sequenceSafety(transition))
        : TRUE;
      if (rest !== FALSE && possible.has(transition)) steps.push(transition);
      condition = and(condition, stable, isAlone ? rest : or(not(enabling(location, transition)), rest));
      if (condition === FALSE || testCount(condition) > MAX_TESTS) return undefined;
    }
    return steps.length > 0 ? { condition, steps } : undefined;
  }

  /** Whether the step may be one half of a rendezvous. */
  private mayMeet({ action }: Transition): boolean {
    if (action.kind !== "send" && action.kind !== "receive") return false;
    return this.effects.graph.analysis.channels(action.channel).some(({ declaration }) => declaration.capacity === 0);
  }

  /** A receive assigns from left to right, so a later field's index can see an earlier field. */
  private changesWithin({ action }: Transition): Changes {
    const written = action.kind === "assign" ? [] : writtenVariables(action);
    return new Set(written.length > 1 ? written : []);
  }

  private safety(accesses: readonly Access[], changes: Changes, mustPass: boolean): Expression {
    let condition = TRUE;
    for (const access of accesses) {
      const safe = this.interference.safety(this.effects.process, this.seenFromStart(access, changes), mustPass);
      condition = and(condition, safe);
      if (condition === FALSE || testCount(condition) > MAX_TESTS) return FALSE;
    }
    return condition;
  }

  /** A condition is evaluated before the first step, so it cannot use what earlier steps change. */
  private seenFromStart(access: Access, changes: Changes): Access {
    if (changes.size === 0) return access;
    const isChanged = (part: Expression): boolean => {
      if (part.kind === "read") return changes.has(part.reference.variable);
      if (part.kind !== "channelStatus" && part.kind !== "poll") return false;
      return this.effects.graph.analysis.channels(part.channel).some(({ number }) => changes.has(number));
    };
    const intact = (expression: Expression | undefined): Expression | undefined =>
      expression && !someExpression(expression, isChanged) ? expression : undefined;
    const { when, selector, target, test } = access;
    return {
      ...access,
      when: intact(when) ?? TRUE,
      selector: intact(selector),
      target: intact(target),
      test: intact(test?.expression) ? test : undefined,
    };
  }

  /** The safety of the rest of the atomic sequence or d_step that a transition opens. */
  private sequenceSafety(opening: Transition): Expression {
    const sequence = this.followSequence(opening);
    let condition = sequence ? TRUE : FALSE;
    for (const [source, changes] of sequence ?? []) {
      for (const transition of this.effects.process.type.locations[source].levels.flat()) {
        const within = this.changesWithin(transition);
        const accesses = this.effects.ofStep(source, transition, true);
        condition = and(
          condition,
          this.safety(accesses, within.size > 0 ? new Set([...changes, ...within]) : changes, false),
        );
        if (condition === FALSE || testCount(condition) > MAX_TESTS) return FALSE;
      }
    }
    return condition;
  }

  /** The locations that the process passes without losing control, or undefined if there are too many. */
  private followSequence(opening: Transition): Map<number, Changes> | undefined {
    const { graph, process } = this.effects;
    const sequence = new Map<number, Set<Variable | number>>();
    const pending = new Set<number>();
    const follow = (transition: Transition, before: Changes): void => {
      if (!keepsControl(process.type, transition)) return;
      const { action, target, resets = [] } = transition;
      const channels =
        action.kind === "send" || action.kind === "receive" ? graph.analysis.channels(action.channel) : [];
      const known = sequence.get(target);
      const written = [...writtenVariables(action), ...resets, ...channels.map(({ number }) => number)];
      const changes = new Set([...(known ?? []), ...before, ...written]);
      if (changes.size !== known?.size) pending.add(target);
      sequence.set(target, changes);
    };
    follow(opening, new Set());
    for (const source of pending) {
      if (sequence.size > MAX_SEQUENCE_LOCATIONS) return undefined;
      pending.delete(source);
      for (const transition of graph.stepsAt(source)) follow(transition, sequence.get(source) ?? new Set());
    }
    return sequence;
  }
}
