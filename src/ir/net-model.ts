/** A net as a model: a variable for each place, and one process with one location, which offers every transition. */

import { checkpoint } from "../base/limits";
import type { SourceFile, Span } from "../base/span";
import { type BinaryOperator, constant, type Expression, type Variable } from "./expression";
import type { Atom, Model, Transition } from "./model";
import { type Condition, fireable, type Net } from "./net";

export interface NetLabels {
  readonly files: readonly SourceFile[];
  readonly places: readonly string[];
  readonly transitions: readonly Pick<Transition, "text" | "span">[];
}

/** What a variable holds at most. Its sum with a change of the same size still fits in 32 bits. */
export const MAX_CEILING = 2 ** 30 - 1;

function balanced(operator: BinaryOperator, parts: readonly Expression[]): Expression {
  if (parts.length <= 1) return parts[0] ?? constant(Number(operator === "&&"));
  const half = parts.length >> 1;
  const [left, right] = [balanced(operator, parts.slice(0, half)), balanced(operator, parts.slice(half))];
  return { kind: "binary", operator, left, right };
}

function expressionOf(condition: Condition, places: readonly Variable[]): Expression {
  checkpoint();
  if (condition.kind !== "atLeast") {
    const parts = condition.parts.map((part) => expressionOf(part, places));
    return balanced(condition.kind === "all" ? "&&" : "||", parts);
  }
  const { least } = condition;
  const [more, fewer]: Expression[][] = [[], []];
  for (const [place, weight] of condition.sum) {
    const tokens: Expression = { kind: "read", reference: { variable: places[place], indices: [] } };
    const size = Math.abs(weight);
    (weight > 0 ? more : fewer).push(size === 1 ? tokens : balanced("*", [constant(size), tokens]));
  }
  if (more.length === 0) return balanced("<=", [balanced("+", fewer), constant(0 - least)]);
  return balanced(">=", [balanced("+", more), balanced("+", least === 0 ? fewer : [...fewer, constant(least)])]);
}

export function netAtom({ globals }: Model, condition: Condition, text: string, span: Span): Atom {
  return { expression: expressionOf(condition, globals.variables), condition, text, span };
}

/**
 * Its expressions are right for an engine only if all of the net's numbers fit in 32 bits. `isSafe` says of a place
 * that it is known to stay within its ceiling, so that no step need check that.
 */
export function netModel(net: Net, labels: NetLabels, isSafe: (place: number) => boolean = () => false): Model {
  const ceilingOf = (place: number): number => net.ceilings?.[place] ?? MAX_CEILING;
  const variables = labels.places.map((name, id): Variable => {
    const type = { name: "unsigned", bits: Math.max(1, 32 - Math.clz32(ceilingOf(id))), signed: false } as const;
    return { id, path: [{ name }], dimensions: [], type, scope: "global", hidden: false };
  });
  const transitions = net.transitions.map((arcs, id): Transition => {
    const changes = arcs.flatMap(({ place, change }) =>
      change === 0 ? [] : { variable: variables[place], by: change, ...(!isSafe(place) && { most: ceilingOf(place) }) },
    );
    const action = { kind: "fire", condition: expressionOf(fireable(arcs), variables), changes } as const;
    const { text, span } = labels.transitions[id];
    return { id, action, target: 0, isElse: false, atomic: false, text, span };
  });
  const span = { file: labels.files[0], start: 0, end: 0 };
  const location = { span, labels: [], validEnd: false, accept: false, progress: false, insideDStep: false };
  const initializers = variables.flatMap((variable) =>
    net.initial[variable.id] === 0 ? [] : { variable, values: [constant(net.initial[variable.id])] },
  );
  const process = {
    ...{ name: "net", span, parameters: [], deterministic: false, transitions, start: 0, final: 1 },
    locals: { variables: [], channels: [], initializers: [] },
    locations: [transitions, []].map((level) => ({ ...location, levels: [level] })),
  };
  return {
    ...{ net, files: labels.files, processTypes: [process], usesPriorities: false, mtypes: new Map(), properties: [] },
    globals: { variables, channels: [], initializers },
    initialProcesses: [{ processType: 0, priority: 1 }],
  };
}

export function labelsOf({ files, globals, processTypes }: Model): NetLabels {
  return { files, places: globals.variables.map(({ path }) => path[0].name), transitions: processTypes[0].transitions };
}

export function netOf({ net }: Model): Net {
  if (!net) throw new Error("the model is no net");
  return net;
}
