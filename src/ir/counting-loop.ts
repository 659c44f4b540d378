import type { Expression, IntegerType, Reference } from "./expression";
import { readVariables } from "./inputs";
import { keyOf } from "./key";
import type { Model, ProcessType, Transition } from "./model";
import { someExpression } from "./traverse";

/**
 * `do :: counter < bound -> counter++ :: break od`, which a wide `select` stands for. A round changes only the counter,
 * which neither the bound nor its own indices read, and nothing can keep the process from the next round. So if the
 * test passes for some value, the process can count up to the next one from any below.
 */
export interface CountingLoop {
  readonly head: number;
  readonly test: Transition;
  readonly increment: Transition;
  readonly exit: Transition;
  readonly counter: Reference;
  readonly bound: Expression;
}

export function largestValue({ bits, signed }: IntegerType): number {
  return 2 ** Math.min(31, signed ? bits - 1 : bits) - 1;
}

function isUnmovedBySteps(part: Expression): boolean {
  if (part.kind === "system") return part.value === "pid";
  return ["constant", "read", "unary", "binary", "conditional", "channelStatus"].includes(part.kind);
}

function loopAt({ locations }: ProcessType, head: number): CountingLoop | undefined {
  const offeredAt = (location: number): readonly Transition[] => {
    const { levels, insideDStep } = locations[location];
    const isPlain = levels.length === 1 && !insideDStep;
    return isPlain && levels[0].every((one) => !one.isElse && one.dStepEntry === undefined) ? levels[0] : [];
  };
  const [test, exit, third] = offeredAt(head);
  if (!exit || third || test.action.kind !== "guard" || exit.action.kind !== "guard") return undefined;
  const [{ condition }, { condition: way }] = [test.action, exit.action];
  if (way.kind !== "constant" || way.value === 0) return undefined;
  if (condition.kind !== "binary" || condition.operator !== "<" || condition.left.kind !== "read") return undefined;
  const [increment, other] = offeredAt(test.target);
  if (!increment || other || increment.target !== head || increment.action.kind !== "assign") return undefined;
  const { left, right: bound } = condition;
  const { target, value } = increment.action;
  const next: Expression = { kind: "binary", operator: "+", left, right: { kind: "constant", value: 1 } };
  if (!target || keyOf({ kind: "read", reference: target }) !== keyOf(left) || keyOf(value) !== keyOf(next)) {
    return undefined;
  }
  const fixed = [bound, ...target.indices];
  const mayMove = fixed.some((one) => someExpression(one, (part) => !isUnmovedBySteps(part)));
  if (mayMove || readVariables(fixed).has(target.variable)) return undefined;
  return { head, test, increment, exit, counter: target, bound };
}

export function countingLoops(model: Model, type: ProcessType): CountingLoop[] {
  if (model.usesPriorities || type.provided || type.deterministic) return [];
  return type.locations.flatMap((_, head) => loopAt(type, head) ?? []);
}
