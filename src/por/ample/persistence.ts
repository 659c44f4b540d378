import { entry } from "../../base/memo";
import { keepsControl } from "../../ir/control-flow";
import type { Expression, Variable } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import type { Location, Transition } from "../../ir/model";
import { someExpression } from "../../ir/traverse";
import { type Access, unconditional } from "./access";
import { and, FALSE, not, or, TRUE, testCount } from "./conditions";
import type { Effects } from "./effects";
import type { Interference } from "./interference";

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

const NO_CHANGES: Changes = new Set();

interface Contested {
  readonly access: Access;
  readonly transition: Transition;
}

function isHopeless(condition: Expression): boolean {
  return condition === FALSE || testCount(condition) > MAX_TESTS;
}

/** True whenever the transition is executable, and made of what the location's guards read anyway. */
function enabling({ levels }: Location, transition: Transition): Expression {
  const guardOf = ({ action, isElse }: Transition): Expression | undefined =>
    action.kind === "guard" && !isElse && action.condition.kind !== "constant" ? action.condition : undefined;
  if (!transition.isElse) return guardOf(transition) ?? TRUE;
  const level = levels.find((options) => options.includes(transition)) ?? [];
  const earlier = level.slice(0, level.indexOf(transition));
  return earlier.length > MAX_TESTS ? TRUE : and(...earlier.map((option) => not(guardOf(option) ?? FALSE)));
}

/** A receive assigns from left to right, so a later field's index can see an earlier field. */
function changesWithin({ action }: Transition): Changes {
  const written = writtenVariables(action);
  return written.length > 1 ? new Set(written) : NO_CHANGES;
}

export class PersistenceAnalysis {
  private readonly arrivalSafety = new Map<number, Expression>();
  private readonly contested = new Map<number, readonly Contested[]>();

  constructor(
    private readonly effects: Effects,
    private readonly interference: Interference,
  ) {}

  at(source: number): Persistence | undefined {
    const location = this.effects.process.type.locations[source];
    const offered = location.levels.flat();
    const possible = new Set(this.effects.graph.stepsAt(source));
    // A lone option that is blocked gives no step, so nothing depends on whether another process can unblock it.
    const isAlone = offered.length === 1;
    const steps: Transition[] = [];
    let condition = TRUE;
    for (const transition of offered) {
      const accesses = this.effects.ofStep(
        source,
        transition,
        !isAlone || this.effects.graph.mayMeet(transition.action),
      );
      condition = and(condition, this.safety(accesses, changesWithin(transition), isAlone));
      // The condition says that no partner can come, so a rendezvous is never among the steps.
      if (condition !== FALSE && possible.has(transition) && !this.effects.graph.mustMeet(transition.action)) {
        const rest = this.sequenceSafety(transition);
        if (rest !== FALSE) steps.push(transition);
        if (rest !== TRUE) condition = and(condition, isAlone ? rest : or(not(enabling(location, transition)), rest));
      }
      if (isHopeless(condition)) return undefined;
    }
    return steps.length > 0 ? { condition, steps } : undefined;
  }

  private safety(accesses: readonly Access[], changes: Changes, mustPass: boolean): Expression {
    let condition = TRUE;
    for (const access of accesses) {
      const safe = this.interference.safety(this.effects.process, this.seenFromStart(access, changes), mustPass);
      condition = and(condition, safe);
      if (isHopeless(condition)) return FALSE;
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

  /** The safety of all that follows a transition's own action: the rest of its atomic sequence, and where that ends. */
  private sequenceSafety(opening: Transition): Expression {
    const { graph, process } = this.effects;
    const held = new Set<number>();
    let condition = TRUE;
    const follow = (transition: Transition): void => {
      const { target } = transition;
      const safe = entry(this.arrivalSafety, target, () =>
        this.safety(this.effects.ofArrival(target), NO_CHANGES, false),
      );
      condition = and(condition, safe);
      if (keepsControl(process.type, transition)) held.add(target);
    };
    follow(opening);
    for (const source of held) {
      const isLost = ({ access }: Contested): boolean => this.safety([access], NO_CHANGES, false) === FALSE;
      if (held.size > MAX_SEQUENCE_LOCATIONS || this.contestedAt(source).some(isLost)) return FALSE;
      graph.stepsAt(source).forEach(follow);
    }
    if (this.mayMeetChild([opening, ...[...held].flatMap((source) => graph.stepsAt(source))])) return FALSE;
    if ([...held].every((source) => this.contestedAt(source).length === 0)) return condition;
    for (const [source, before] of this.followChanges(opening)) {
      for (const { access, transition } of this.contestedAt(source)) {
        condition = and(condition, this.safety([access], new Set([...before, ...changesWithin(transition)]), false));
        if (isHopeless(condition)) return FALSE;
      }
    }
    return condition;
  }

  /**
   * A condition rules out the partners that exist or that others can start. One that the sequence itself starts would
   * take over at the rendezvous, and its accesses would be part of the step.
   */
  private mayMeetChild(sequence: readonly Transition[]): boolean {
    const { graph, process } = this.effects;
    return (
      sequence.some((step) => step.action.kind === "run" && keepsControl(process.type, step)) &&
      sequence.some(({ action }) => action.kind === "send" && graph.mayMeet(action))
    );
  }

  /** The accesses from a location inside an atomic sequence that are not safe in every state. */
  private contestedAt(source: number): readonly Contested[] {
    return entry(this.contested, source, () =>
      this.effects.process.type.locations[source].levels.flat().flatMap((transition) =>
        this.effects
          .ofStep(source, transition, true)
          .filter((access) => this.safety([unconditional(access)], NO_CHANGES, false) !== TRUE)
          .map((access) => ({ access, transition })),
      ),
    );
  }

  /** What may have changed on the way to each location that the process passes without losing control. */
  private followChanges(opening: Transition): Map<number, Changes> {
    const { graph, process } = this.effects;
    const sequence = new Map<number, Changes>();
    const pending = new Set<number>();
    const follow = (transition: Transition, before: Changes): void => {
      if (!keepsControl(process.type, transition)) return;
      const { action, target, resets = [] } = transition;
      const known = sequence.get(target);
      const channels = graph.channelsOf(action).map(({ number }) => number);
      const changes = new Set([...(known ?? []), ...before, ...writtenVariables(action), ...resets, ...channels]);
      if (changes.size !== known?.size) pending.add(target);
      sequence.set(target, changes);
    };
    follow(opening, NO_CHANGES);
    for (const source of pending) {
      pending.delete(source);
      for (const transition of graph.stepsAt(source)) follow(transition, sequence.get(source) ?? NO_CHANGES);
    }
    return sequence;
  }
}
