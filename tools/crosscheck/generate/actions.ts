import { node, orSimpler, type Tree } from "../tree";
import { channel, condition, constant, rareCondition, type Scope, VALUE_COUNT, value, variable } from "./expressions";

/** A single statement that is always executable. */
export function effect(scope: Scope): Tree {
  const { dice, plan } = scope;
  const { uses } = plan;
  const statement = dice.oneOf<Tree>(
    [10, () => node`${variable(scope)} = ${value(scope)}`],
    [3, () => increment(variable(scope))],
    [0.6, () => dice.pick(["skip", 'printf("%d\\n", a)'])],
    [uses.assertions && 2, () => node`assert(!${rareCondition(scope)})`],
    [uses.channelPassing && 0.5, () => `link = ${channel(scope, "either")}`],
    [uses.priorities && 1, () => `set_priority(_pid, ${dice.between(1, 3)})`],
  );
  return orSimpler(statement, "a = 0");
}

function increment(target: Tree): Tree {
  return node`${target} = (${target} + 1) % ${VALUE_COUNT}`;
}

/** A single statement that may block. */
export function guard(scope: Scope): Tree {
  const { dice, plan } = scope;
  const { uses } = plan;
  const statement = dice.oneOf<Tree>(
    [6, () => condition(scope)],
    [uses.channels && 6, () => send(scope)],
    [uses.channels && 6, () => receive(scope)],
    [uses.channelPassing && 1.5, () => `post!${channel(scope, "receive")}`],
    [uses.channelPassing && 1.5, () => "post?link"],
    [uses.channelTests && 1.5, () => `${dice.pick(["empty", "nempty", "full", "nfull"])}(${channel(scope, "either")})`],
    [uses.timeout && 2, () => "timeout"],
  );
  return orSimpler(statement, "a = 0");
}

function send(scope: Scope): Tree {
  const operator = scope.plan.uses.queueOrder && scope.dice.chance(0.4) ? "!!" : "!";
  return node`${channel(scope, "send")}${operator}${message(scope, () => value(scope))}`;
}

export function receive(scope: Scope): Tree {
  const { dice, plan } = scope;
  const name = channel(scope, "receive");
  // One variable may not appear twice, so only the last field draws on all of them.
  const fields = message(scope, (isLast) =>
    dice.oneOf<Tree>(
      [5, () => (isLast ? orSimpler(destination(scope), "_") : "tag")],
      [1, () => "_"],
      [2, () => orSimpler(constant(scope), "_")],
      [0.7, () => orSimpler(isLast ? node`eval(${variable(scope)})` : "eval(tag)", "_")],
    ),
  );
  const operator = plan.uses.queueOrder && dice.chance(0.4) ? "??" : "?";
  const peeks = plan.uses.queueOrder && !plan.uses.rendezvous && dice.chance(0.2);
  return peeks ? node`${name}${operator}<${fields}>` : node`${name}${operator}${fields}`;
}

/** When SPIN backtracks over a receive, it refills the channel from the variable, so that must not cut the value. */
function destination(scope: Scope): Tree {
  const target = variable(scope);
  return target === "flag" && scope.plan.profile === "spin" ? "x" : target;
}

function message({ plan }: Scope, field: (isLast: boolean) => Tree): Tree {
  return plan.messageLength === 1 ? field(true) : node`${field(false)}, ${field(true)}`;
}

/** Starts a process, with nothing to limit how often. */
export function run(scope: Scope): Tree {
  const { dice, plan } = scope;
  const { name } = dice.pick(plan.processes.filter(({ instances }) => instances === 0));
  const link = plan.uses.channelParameters ? `, ${channel(scope, "either")}` : "";
  const priority = plan.uses.priorities && dice.chance(0.5) ? ` priority ${dice.between(1, 3)}` : "";
  const result = priority === "" && dice.chance(0.2) ? dice.pick(["b = ", "y = "]) : "";
  return node`${result}run ${name}(${value(scope)}${link})${priority}`;
}

/** Starts a process, and may stand in a loop. */
export function boundedRun(scope: Scope): Tree {
  return scope.plan.uses.processCount && scope.dice.chance(0.6)
    ? node`atomic { _nr_pr < 3 -> ${run(scope)} }`
    : node`atomic { started < 1 -> started++; ${run(scope)} }`;
}
