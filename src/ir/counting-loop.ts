import type { Expression, IntegerType, Reference, Variable } from "./expression";
import { readVariables, writtenVariables } from "./inputs";
import { keyOf } from "./key";
import type { Model, ProcessType, Transition } from "./model";
import { processExpressions, someExpression, systemExpressions, typesRunBy } from "./traverse";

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

/**
 * Whether the rounds are inside an atomic sequence, or else commute with every step of another process and change
 * nothing that is observed. Any run can then put them off until just before the loop's exit.
 */
export function isUnseen(
  model: Model,
  type: ProcessType,
  loop: CountingLoop,
  observed: readonly Expression[],
): boolean {
  const { head, test, increment, counter, bound } = loop;
  if (test.atomic && increment.atomic) return true;
  if (test.atomic || type.transitions.some(({ target, atomic }) => target === head && atomic)) return false;
  const index = model.processTypes.indexOf(type);
  const watches = (part: Expression): boolean =>
    (part.kind === "system" && part.value === "last") ||
    (part.kind === "remoteRead" && part.reference.variable === counter.variable) ||
    (part.kind === "remoteLabel" && part.locations.some((at) => at === head || at === test.target)) ||
    part.kind === "processQuery" ||
    part.kind === "anyProcessAt";
  if ([...systemExpressions(model), ...observed].some((one) => someExpression(one, watches))) return false;

  const fixed = [bound, ...counter.indices];
  if (fixed.some((one) => someExpression(one, ({ kind }) => kind === "channelStatus"))) return false;
  const isAlone =
    model.initialProcesses.filter(({ processType }) => processType === index).length === 1 &&
    !model.processTypes.some((one) => typesRunBy(one).includes(index));
  const others = model.processTypes.filter((one) => one !== type || !isAlone);
  const written = new Set(others.flatMap((one) => one.transitions.flatMap(({ action }) => writtenVariables(action))));
  const read = readVariables([...observed, ...others.flatMap(processExpressions)]);
  const isShared = (variable: Variable): boolean =>
    variable.scope === "global" && (written.has(variable) || (variable === counter.variable && read.has(variable)));
  return ![counter.variable, ...readVariables(fixed)].some(isShared);
}
