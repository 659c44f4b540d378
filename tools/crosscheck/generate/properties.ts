import { list, node, orSimpler, type Tree } from "../tree";
import { condition, rareCondition, type Scope } from "./expressions";

/** The model's `ltl` blocks or never claim, if it is planned to have any. */
export function properties(scope: Scope): Tree[] {
  const { dice, plan } = scope;
  if (plan.property === "never") return [neverClaim(scope)];
  if (plan.property !== "ltl") return [];
  return dice.several(
    2,
    3,
    (index) => node`ltl f${index} { ${dice.chance(0.6) ? pattern(scope) : formula(scope, 3)} }`,
  );
}

/** The shapes that people write. They hold more often than arbitrary formulas do. */
function pattern(scope: Scope): Tree {
  const [p, q] = [condition(scope), condition(scope)];
  return scope.dice.oneOf(
    [3, () => node`[] (!${rareCondition(scope)})`],
    [1, () => node`<> ${p}`],
    [2, () => node`[] (<> ${p})`],
    [2, () => node`<> ([] ${p})`],
    [1, () => node`<> ([] (!${rareCondition(scope)}))`],
    [2, () => node`[] (${p} -> (<> ${q}))`],
    [1, () => node`([] (<> ${p})) -> ([] (<> ${q}))`],
    [1, () => node`[] (${p} -> (${p} W ${q}))`],
  );
}

/** Fully bracketed, because SPIN misreads `[] x != 5`. */
function formula(scope: Scope, depth: number): Tree {
  const { dice, plan } = scope;
  if (depth === 0 || (depth < 3 && dice.chance(0.25))) return condition(scope);
  const [left, right] = [formula(scope, depth - 1), formula(scope, depth - 1)];
  const unary = (operator: string): Tree => orSimpler(node`(${operator} ${left})`, left);
  const binary = (operator: string): Tree => orSimpler(node`(${left} ${operator} ${right})`, left, right);
  const beyondSpin = plan.profile !== "spin";
  return dice.oneOf(
    [6, () => unary(dice.pick(["[]", "[]", "<>", "<>", "!"]))],
    [5, () => binary(dice.pick(["&&", "||", "->", "U", "U", "W", "V"]))],
    // SPIN's translator can take minutes over an equivalence between temporal formulas.
    [(beyondSpin || depth === 1) && 0.5, () => binary("<->")],
    [beyondSpin && 1, () => unary(dice.pick(["X", "X", "once", "historically", "previously"]))],
    [beyondSpin && 0.3, () => binary("since")],
  );
}

export function branchingProperties(scope: Scope): Tree[] {
  return scope.dice.several(0, 2, (index) => node`ctl g${index} { ${branchingFormula(scope, 3)} }`);
}

function branchingFormula(scope: Scope, depth: number): Tree {
  const { dice } = scope;
  if (depth === 0 || (depth < 3 && dice.chance(0.25))) return node`(${condition(scope)})`;
  const [left, right] = [branchingFormula(scope, depth - 1), branchingFormula(scope, depth - 1)];
  return dice.oneOf(
    [6, () => orSimpler(node`(${dice.pick(["AG", "EG", "AF", "EF", "AX", "EX", "!"])} ${left})`, left)],
    [2, () => orSimpler(node`(${left} ${dice.pick(["&&", "||", "->"])} ${right})`, left, right)],
    [2, () => orSimpler(node`(${dice.pick(["A", "E"])}[${left} U ${right}])`, left, right)],
  );
}

/** An arbitrary automaton, so it may well count steps. */
function neverClaim(scope: Scope): Tree {
  const { dice } = scope;
  const states = dice.several(2, 3, (index) => (index > 0 && dice.chance(0.6) ? `accept_s${index}` : `s${index}`));
  const blocks = states.map((state, index) => {
    const edges = dice.several(1, 2, () => node`${condition(scope)} -> goto ${dice.pick(states.slice(1))}`);
    const waits = index === 0 && dice.chance(0.8) ? [`true -> goto ${state}`] : [];
    const ends = dice.chance(0.2) ? [node`${rareCondition(scope)} -> goto done`] : [];
    return node`${state}: if :: ${list([...edges, ...waits, ...ends], " :: ", 1)} fi;`;
  });
  return node`never {\n${list(blocks, "\n", 1)}\ndone: skip\n}`;
}
