import { list, node, orSimpler, render, type Tree } from "../tree";
import { boundedRun, effect, guard, receive } from "./actions";
import { condition, type Scope, without } from "./expressions";
import type { ProcessPlan } from "./plan";

/** Where in a process a statement is to stand. */
export interface Place extends Scope {
  readonly process: ProcessPlan;
  /** The process's labels that no statement carries yet. Statements take them from here. */
  readonly freeLabels: string[];
  /** How many more levels of nesting are allowed. */
  readonly depth: number;
  readonly inLoop: boolean;
  readonly inAtomic: boolean;
  readonly inUnless: boolean;
  readonly opensOption: boolean;
  /** False where the statement opens an option, and an `else` of its own would be the second at that location. */
  readonly mayUseElse: boolean;
}

export function statement(place: Place): Tree {
  const { dice, plan, depth, inAtomic } = place;
  const { uses } = plan;
  const nests = depth > 0;
  const inner = { ...place, depth: depth - 1 };
  // SPIN never comes back from a loop that stays inside `atomic`.
  const mayLoop = nests && (!inAtomic || (plan.profile !== "spin" && dice.chance(0.1)));
  // SPIN lets an escape on an option's guard overrule the escapes around it.
  const mayEscape = nests && (plan.profile !== "spin" || !(place.inUnless && place.opensOption));
  return dice.oneOf<Tree>(
    [9, () => effect(place)],
    [plan.blocking * (uses.channels ? 6 : 2), () => guard(place)],
    [nests && 3, () => choice(inner, "if")],
    [mayLoop && 1, () => choice(inner, "do")],
    [nests && uses.atomic && (inAtomic ? 0.3 : 3), () => atomic(inner)],
    [nests && uses.dStep && 2, () => dStep(without(place, "remoteReferences"))],
    [mayEscape && uses.unless && 2, () => unless({ ...inner, inUnless: true })],
    [nests && uses.ranges && 1.5, () => range(place)],
    [uses.run && place.process.instances > 0 && 0.7, () => orSimpler(boundedRun(place), "a = 0")],
  );
}

/** For a statement that is not the first of its sequence. */
function later(place: Place): Place {
  return { ...place, opensOption: false, mayUseElse: true };
}

export function labelled({ plan, inUnless }: Place, label: string, tree: Tree): Tree {
  const text = render(tree);
  const nestsEscapes = text.startsWith("{") && (inUnless || /unless.*unless/s.test(text));
  // SPIN takes a jump to the label of a d_step for a jump into it, and at a label it tries nested escapes inside out.
  const padding = text.startsWith("d_step") || (nestsEscapes && plan.profile === "spin") ? "skip; " : "";
  return orSimpler(node`${label}: ${padding}${tree}`, tree);
}

/** `first`, and up to `most` statements after it. */
function sequence(place: Place, first: Tree, most: number): Tree[] {
  const { dice, freeLabels, inAtomic } = place;
  const following = dice.several(0, most, () => {
    const tree = statement(later(place));
    const label = freeLabels.at(-1);
    // SPIN sees an accept label inside `atomic` only sometimes.
    if (label === undefined || (inAtomic && label.startsWith("accept")) || !dice.chance(inAtomic ? 0.15 : 0.4)) {
      return tree;
    }
    freeLabels.pop();
    return labelled(place, label, tree);
  });
  return [first, ...following];
}

function opening(place: Place): Tree {
  return place.dice.chance(0.25 + 0.3 * place.plan.blocking) ? guard(place) : statement(place);
}

export function choice(outer: Place, keyword: "if" | "do"): Tree {
  const { dice, plan, process } = outer;
  const place = { ...outer, inLoop: outer.inLoop || keyword === "do" };
  const hasElse = plan.uses.else && place.mayUseElse && dice.chance(0.45);
  const option = (first: Tree): Tree => {
    const jump = dice.oneOf<string[]>(
      [7, () => []],
      [place.inLoop && 2, () => ["break"]],
      [plan.uses.goto && 2, () => [`goto ${dice.pick(process.labels)}`]],
    );
    return list([...sequence(place, first, 2), ...jump], "; ", 1);
  };
  const options = dice.several(hasElse ? 1 : 2, hasElse ? 2 : 3, (index) =>
    index > 0 && place.inLoop && dice.chance(0.1)
      ? "break"
      : option(opening({ ...place, opensOption: true, mayUseElse: place.mayUseElse && !hasElse && index === 0 })),
  );
  const all = hasElse ? options.toSpliced(dice.between(0, options.length), 0, option("else")) : options;
  const whole = node`${keyword}\n  :: ${list(all, "\n  :: ", 1)}\n  ${keyword === "if" ? "fi" : "od"}`;
  return orSimpler(whole, "a = 0", ...options);
}

function atomic(outer: Place): Tree {
  const place = { ...outer, inAtomic: true };
  const body = list([...sequence(place, opening(place), 2), statement(later(place))], "; ", 1);
  return orSimpler(node`atomic { ${body} }`, body);
}

/** SPIN refuses remote references here. */
function dStep(place: Place): Tree {
  const { dice, plan } = place;
  const branch = (): Tree =>
    orSimpler(
      node`if :: ${condition(place)} -> ${effect(place)} :: ${condition(place)} :: else -> ${effect(place)} fi`,
      "a = 0",
    );
  const first = dice.oneOf<Tree>(
    [3, () => effect(place)],
    [3, () => condition(place)],
    [1, branch],
    // A rendezvous send may not open a d_step.
    [plan.uses.channels && 3, () => (plan.uses.rendezvous ? receive(place) : guard(place))],
  );
  const rest = dice.several(1, 2, () =>
    dice.oneOf<Tree>([4, () => effect(place)], [1, branch], [plan.uses.runTimeErrors && 1, () => condition(place)]),
  );
  const body = list([first, ...rest], "; ", 1);
  return orSimpler(node`d_step { ${body} }`, body);
}

function unless(place: Place): Tree {
  const main = list([...sequence(place, opening(place), 1), statement(later(place))], "; ", 1);
  const handler = list(sequence(place, guard(place), 1), "; ", 1);
  return orSimpler(node`{ ${main} } unless { ${handler} }`, main, handler);
}

function range(place: Place): Tree {
  const { dice } = place;
  const tree = dice.oneOf<Tree>(
    [1, () => `select (${dice.pick(["a", "x"])} : 0 .. ${dice.pick(["1", "1 + 1", "b"])})`],
    [1, () => node`for (tag : 0 .. 1) { ${effect(place)} }`],
  );
  return orSimpler(tree, "a = 0");
}
