import { node, orSimpler, type Tree } from "../tree";
import type { Dice } from "./dice";
import type { Features, Plan, ProcessPlan } from "./plan";

/** Data takes the values 0, 1 and 2, which keeps state spaces small and makes tests come true often. */
export const VALUE_COUNT = 3;

export interface Scope {
  readonly dice: Dice;
  readonly plan: Plan;
  /** Absent in a property, which sees only what is global. */
  readonly process?: ProcessPlan;
}

export function without<S extends Scope>(scope: S, feature: keyof Features): S {
  return { ...scope, plan: { ...scope.plan, uses: { ...scope.plan.uses, [feature]: false } } };
}

export function constant({ dice }: Scope): string {
  return String(dice.pick([0, 0, 1, 1, 2]));
}

export function variable(scope: Scope): Tree {
  const { dice, plan, process } = scope;
  if (!process || dice.chance(plan.sharing)) return sharedVariable(scope);
  return dice.oneOf<Tree>(
    [5, () => dice.pick(["a", "b"])],
    [3, () => `own${process.index}`],
    [plan.uses.arrays && 1, () => orSimpler(node`mine[${index(scope, 2)}]`, "a")],
    [plan.uses.arrays && 3, () => dice.pick([`row[${process.index}]`, "row[_pid % 3]"])],
  );
}

function sharedVariable(scope: Scope): Tree {
  const { dice, plan } = scope;
  return dice.oneOf<Tree>(
    [4, () => dice.pick(["x", "x", "y", "flag"])],
    [plan.profile === "spin" ? 1 : 4, () => `own${dice.pick(plan.processes).index}`],
    [plan.uses.arrays && 3, () => orSimpler(node`row[${index(scope, 3)}]`, "x")],
    [plan.uses.structures && 1, () => "record.head"],
    [plan.uses.structures && 1, () => orSimpler(node`record.tail[${index(scope, 2)}]`, "x")],
  );
}

function index(scope: Scope, length: number): Tree {
  const { dice, plan, process } = scope;
  const name = dice.pick(process ? ["a", "b", "x"] : ["x", "y"]);
  return dice.oneOf<Tree>(
    [3, () => String(dice.between(0, length - 1))],
    [2, () => orSimpler(`${name} % ${length}`, "0")],
    [plan.uses.runTimeErrors && process !== undefined && 1, () => orSimpler(`${name} + ${length - 2}`, "0")],
  );
}

export function value(scope: Scope): Tree {
  const { dice, plan, process } = scope;
  const wrapped = (tree: Tree): Tree => orSimpler(node`(${tree}) % ${VALUE_COUNT}`, "0", "1");
  return dice.oneOf<Tree>(
    [8, () => constant(scope)],
    [4, () => orSimpler(variable(scope), "0", "1")],
    [3, () => wrapped(node`${variable(scope)} + 1`)],
    [1, () => wrapped(node`${variable(scope)} ${dice.pick(["+", "*", "^", "|", "&", "<<"])} ${variable(scope)}`)],
    [0.5, () => orSimpler(node`(${comparison(scope)} -> ${constant(scope)} : ${variable(scope)})`, "0", "1")],
    [process !== undefined && 0.7, () => wrapped("_pid")],
    [plan.uses.channelTests && 0.7, () => wrapped(`len(${channel(scope, "either")})`)],
    // Division by zero kills SPIN's verifier.
    [plan.uses.runTimeErrors && plan.profile !== "spin" && 0.5, () => wrapped(node`2 / (2 - ${variable(scope)})`)],
  );
}

export function condition(scope: Scope): Tree {
  const { dice } = scope;
  if (dice.chance(0.8)) return test(scope);
  const [left, right] = [test(scope), test(scope)];
  return orSimpler(node`(${left} ${dice.pick(["&&", "||", "||"])} ${right})`, left, right);
}

/** True in few states, so that whether one of them is reached depends on the interleaving. */
export function rareCondition(scope: Scope): Tree {
  const { dice } = scope;
  const part = (): Tree => (dice.chance(0.7) ? node`${variable(scope)} == ${dice.pick([1, 1, 2])}` : test(scope));
  const [left, right] = [part(), dice.chance(0.5) ? part() : test(scope)];
  return orSimpler(node`(${left} && ${right})`, node`(${left})`, node`(${right})`);
}

function comparison(scope: Scope): Tree {
  const { dice } = scope;
  const right = dice.chance(0.8) ? constant(scope) : variable(scope);
  return node`${variable(scope)} ${dice.pick(["==", "==", "!=", "!=", "<", "<=", ">"])} ${right}`;
}

function test(scope: Scope): Tree {
  const { dice, plan, process } = scope;
  const { uses } = plan;
  const relation = dice.pick(["==", "!="]);
  const pollable = plan.capacities.flatMap((capacity, number) => (capacity > 0 ? [`c${number}`] : []));
  // SPIN knows only the process types that come earlier in the text.
  const remotes = plan.processes.slice(0, process?.index).filter(({ name }) => name !== "init");
  const special = dice.oneOf<Tree | undefined>(
    [8, () => undefined],
    [uses.channelTests && 1.5, () => `len(${channel(scope, "either")}) ${relation} ${dice.between(0, 1)}`],
    [uses.channelTests && pollable.length > 0 && 1.5, () => poll(scope, dice.pick(pollable))],
    [
      uses.remoteReferences && remotes.length > 0 && (process ? 3 : 6),
      () => remoteReference(scope, dice.pick(remotes)),
    ],
    [uses.processCount && 2, () => `_nr_pr ${dice.pick(["==", "<=", ">"])} ${dice.between(1, 3)}`],
    [uses.scheduler && 1.5, () => `_last ${relation} ${dice.between(0, 1)}`],
    // In SPIN, `enabled` ignores `provided`. It is kept to properties because asking about oneself has no answer.
    [
      uses.scheduler && !process && (plan.profile !== "spin" || !uses.provided) && 2,
      () => `enabled(${dice.between(0, 1)})`,
    ],
  );
  return special === undefined ? node`(${comparison(scope)})` : orSimpler(node`(${special})`, "(x == 0)");
}

function poll(scope: Scope, name: string): string {
  const { dice, plan } = scope;
  const fields = Array.from({ length: plan.messageLength }, () => (dice.chance(0.7) ? constant(scope) : "x"));
  return `${name}${plan.uses.queueOrder && dice.chance(0.4) ? "??" : "?"}[${fields.join(", ")}]`;
}

function remoteReference(scope: Scope, { name, instances, firstPid, labels }: ProcessPlan): string {
  const { dice, plan } = scope;
  const instance = instances > 1 ? `${name}[${firstPid + dice.between(0, instances - 1)}]` : name;
  // SPIN reads freed memory for a variable of a process that does not exist.
  if (plan.profile !== "spin" && instances > 0 && dice.chance(0.3)) return `${instance}:a == ${constant(scope)}`;
  return `${instance}@${dice.pick(labels)}`;
}

/** Left to itself, process i receives from channel i and sends to the next one. */
export function channel({ dice, plan, process }: Scope, end: "send" | "receive" | "either"): string {
  const count = plan.capacities.length;
  if (!process) return `c${dice.between(0, count - 1)}`;
  const sends = end === "either" ? dice.chance(0.5) : end === "send";
  return dice.oneOf(
    [6 * (1 - plan.sharing), () => `c${(process.index + Number(sends)) % count}`],
    [6 * plan.sharing, () => `c${dice.between(0, count - 1)}`],
    [plan.uses.channelParameters && (sends ? 4 : 2), () => "link"],
    [plan.uses.localChannels && (sends ? 1 : 2), () => "inbox"],
  );
}
