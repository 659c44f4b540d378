/**
 * A net's state equation over the integers, strengthened by traps (Esparza and Melzer, "Verification of safety
 * properties using integer programming: beyond the state equation", 2000). Every reachable marking is a solution, and
 * no number of a net's model wraps, so a goal without a solution is unreachable.
 */

import { checkpoint } from "../../base/limits";
import type { Expression } from "../../ir/expression";
import type { Model } from "../../ir/model";
import type { Net } from "../../ir/net";
import type { SafetyCheck } from "../check";
import type { Formula, Task, Z3 } from "../solver";

/** A set of places that is marked at first and stays so, yet is empty in this marking. */
function emptyTrap({ initial, transitions }: Net, marking: readonly number[]): number[] | undefined {
  const takers = initial.map((): number[] => []);
  for (const [id, arcs] of transitions.entries())
    for (const { place, change } of arcs) if (change < 0) takers[place].push(id);
  const outputs = transitions.map((arcs) =>
    arcs.flatMap(({ place, needs, change }) => (needs + change > 0 ? place : [])),
  );
  const greatest = new Set([...marking.keys()].filter((place) => marking[place] === 0));
  for (let size = Infinity; greatest.size < size; ) {
    ({ size } = greatest);
    checkpoint(size);
    for (const place of greatest)
      if (!takers[place].every((id) => outputs[id].some((output) => greatest.has(output)))) greatest.delete(place);
  }
  // A smaller trap says more.
  const trap = new Set([...greatest].filter((place) => initial[place] > 0).slice(0, 1));
  for (const place of trap) {
    for (const id of takers[place]) {
      if (!outputs[id].some((output) => trap.has(output)))
        trap.add(outputs[id].find((output) => greatest.has(output)) ?? place);
    }
  }
  return trap.size > 0 ? [...trap] : undefined;
}

/** Gives true if that proves the check. */
export function* provedByStateEquation(z3: Z3, model: Model, net: Net, check: SafetyCheck): Task<boolean> {
  if (check.kind === "assertions") return false;
  const { api, context } = z3;
  const sort = api.mk_int_sort(context);
  const constant = (value: number): Formula => z3.checked(api.mk_numeral(context, `${value}`, sort));
  const sum = (parts: readonly Formula[]): Formula => z3.checked(api.mk_add(context, [constant(0), ...parts]));
  const solver = z3.solver("QF_LIA");
  const natural = (): Formula => {
    const variable = z3.checked(api.mk_fresh_const(context, "n", sort));
    solver.assert(api.mk_ge(context, variable, constant(0)));
    return variable;
  };
  const tokens = net.initial.map(natural);

  function number(part: Expression): Formula {
    if (part.kind === "constant") return constant(part.value);
    if (part.kind === "read") return tokens[part.reference.variable.id];
    if (part.kind !== "binary" || (part.operator !== "+" && part.operator !== "*"))
      throw new Error("a net's sum is not linear");
    return z3.checked(
      (part.operator === "+" ? api.mk_add : api.mk_mul)(context, [number(part.left), number(part.right)]),
    );
  }

  function truth(part: Expression): Formula {
    checkpoint();
    if (part.kind === "unary") return api.mk_not(context, truth(part.operand));
    if (part.kind !== "binary") return api.mk_gt(context, number(part), constant(0));
    const { operator, left, right } = part;
    if (operator === ">=" || operator === "<=")
      return (operator === ">=" ? api.mk_ge : api.mk_le)(context, number(left), number(right));
    if (operator === "==") return api.mk_eq(context, truth(left), truth(right));
    return (operator === "&&" ? api.mk_and : api.mk_or)(context, [truth(left), truth(right)]);
  }

  try {
    const summands = net.initial.map((count) => [constant(count)]);
    for (const arcs of net.transitions) {
      const firings = natural();
      for (const { place, change } of arcs) summands[place].push(api.mk_mul(context, [constant(change), firings]));
    }
    for (const [place, parts] of summands.entries()) solver.assert(api.mk_eq(context, tokens[place], sum(parts)));
    const guards = model.processTypes[0].transitions.flatMap(({ action }) =>
      action.kind === "fire" ? action.condition : [],
    );
    for (const denied of check.kind === "invariant" ? [check.invariant] : guards)
      solver.assert(api.mk_not(context, truth(denied)));
    while (yield* solver.isSatisfiable()) {
      const trap = emptyTrap(net, solver.values(tokens));
      if (!trap) return false;
      solver.assert(api.mk_gt(context, sum(trap.map((place) => tokens[place])), constant(0)));
    }
    return true;
  } finally {
    solver.dispose();
  }
}
