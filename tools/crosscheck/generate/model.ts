import { list, node, orSimpler, type Tree } from "../tree";
import { run } from "./actions";
import { Dice } from "./dice";
import { channel, condition, rareCondition, type Scope, without } from "./expressions";
import { type ProcessPlan, type Profile, planModel } from "./plan";
import { branchingProperties, properties } from "./properties";
import { choice, labelled, type Place, statement } from "./statements";

/** A small random Promela model. The same seed and profile always give the same one. */
export function generateModel(seed: number, profile: Profile, hasCtl = false): Tree {
  const dice = new Dice(seed);
  const plan = planModel(dice, profile);
  const scope = { dice, plan };
  const processes = plan.processes.map((process) => processType(scope, process));
  const observers = plan.uses.observer ? [observer(scope)] : [];
  const parts = [...globals(scope), ...processes, ...observers, ...properties(scope)];
  return node`${list([...parts, ...(hasCtl ? branchingProperties(scope) : [])], "\n", 1)}\n`;
}

function when(included: boolean, ...trees: readonly Tree[]): readonly Tree[] {
  return included ? trees : [];
}

function channelType({ plan }: Scope, capacity: number): string {
  return `[${capacity}] of { ${plan.messageLength === 1 ? "byte" : "byte, byte"} }`;
}

function anyCapacity({ dice, plan }: Scope): number {
  return plan.uses.rendezvous ? dice.between(0, 1) : 1;
}

function globals(scope: Scope): Tree[] {
  const { dice, plan } = scope;
  const { uses } = plan;
  return [
    `byte x = ${dice.pick([0, 0, 1])};`,
    dice.pick(["byte y;", "short y;", "int y;", "unsigned y : 2;"]),
    dice.pick(["bit flag;", "bool flag = true;"]),
    ...plan.processes.map(({ index }) => `byte own${index};`),
    ...when(uses.arrays, "byte row[3];"),
    ...when(uses.structures, "typedef Record { byte head = 1; byte tail[2] };", "Record record;"),
    ...when(uses.run, "byte started;"),
    ...plan.capacities.map((capacity, number) => `chan c${number} = ${channelType(scope, capacity)};`),
    ...when(uses.channelPassing, `chan post = [${anyCapacity(scope)}] of { chan };`),
  ];
}

function processType(outer: Scope, process: ProcessPlan): Tree {
  const scope = { ...outer, process };
  const { dice, plan } = scope;
  const { uses } = plan;
  const isActive = process.instances > 0;
  const locals = [
    ...when(isActive, "byte a;"),
    `byte b${dice.pick(["", "", " = 1", " = x"])};`,
    "byte tag;",
    ...when(uses.arrays, "byte mine[2];"),
    ...when(uses.localChannels, `chan inbox = ${channelType(scope, anyCapacity(scope))};`),
    ...when(uses.channelParameters && isActive, "chan link;"),
  ];
  return node`${heading(scope, process)} {\n  ${list(locals, " ", 0)}\n  ${body(scope, process)}\n}`;
}

function heading(scope: Scope, { name, instances }: ProcessPlan): Tree {
  if (name === "init") return name;
  const { dice, plan } = scope;
  const { uses } = plan;
  const priority = when(uses.priorities && instances > 0 && dice.chance(0.5), ` priority ${dice.between(1, 3)}`);
  const provided = when(uses.provided && dice.chance(0.6), node` provided (${providedCondition(scope)})`);
  const signature =
    instances > 0
      ? `active ${instances > 1 ? `[${instances}] ` : ""}proctype ${name}()`
      : `proctype ${name}(byte a${uses.channelParameters ? "; chan link" : ""})`;
  return node`${signature}${list([...priority, ...provided], "", 0)}`;
}

function providedCondition({ dice, plan }: Scope): Tree {
  // `enabled` would depend on the clause that asks it, and later process types are not known yet.
  const scope = without(without({ dice, plan }, "scheduler"), "remoteReferences");
  // SPIN tests a receiver's clause halfway through a rendezvous, when the channel holds the message.
  return condition(plan.profile === "spin" && plan.uses.rendezvous ? without(scope, "channelTests") : scope);
}

function body(scope: Scope, process: ProcessPlan): Tree {
  const { dice, plan } = scope;
  const { uses } = plan;
  const freeLabels = [...process.labels];
  const place: Place = {
    ...scope,
    process,
    freeLabels,
    depth: 2,
    inLoop: false,
    inAtomic: false,
    inUnless: false,
    opensOption: false,
    mayUseElse: true,
  };
  const loops = dice.chance(plan.property === "none" ? 0.45 : 0.7);
  const straight = dice.several(loops ? 0 : 2, loops ? 1 : 5, () => statement(place));
  const statements = loops ? [...straight, choice({ ...place, depth: dice.pick([0, 1, 1, 2]) }, "do")] : straight;
  for (const label of freeLabels) {
    const position = dice.between(0, statements.length - 1);
    statements[position] = labelled(place, label, statements[position]);
  }
  // These come before every label, so they run once.
  const connects = when(uses.channelParameters && process.instances > 0, `link = ${channel({ dice, plan }, "send")}`);
  const starts = uses.run && process.index === 0 ? [startProcesses(place)] : [];
  return list([...connects, ...starts, ...statements], ";\n  ", 1);
}

function startProcesses(scope: Scope): Tree {
  const runs = list(
    scope.dice.several(1, 2, () => run(scope)),
    "; ",
    1,
  );
  return scope.dice.chance(0.4) ? orSimpler(node`atomic { ${runs} }`, runs) : runs;
}

/** Turns "is such a state reached?", at any time or once all else has stopped, into a verdict. */
function observer(scope: Scope): Tree {
  const waits = scope.dice.chance(0.6) ? "end: timeout -> " : "";
  return node`active proctype Observer() { ${waits}assert(!${rareCondition(scope)}) }`;
}
