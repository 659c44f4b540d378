import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import { constant, type Expression, type ReceiveField, type Reference } from "../../ir/expression";
import { MAX_PRIORITY } from "../../ir/model";
import { checkShift } from "../check/value-range";
import type * as ast from "../syntax/ast";
import type { Context, ProcessSignature, RunAction } from "./context";
import { binary, conditional, unary } from "./folding";
import { bareName, flattenPlace, followPath, type Place, scalarAt, variableNamed } from "./places";
import { writtenOut } from "./quantifiers";
import { OWN_PID, pidVariable } from "./storage";

type Node<Kind> = Extract<ast.Expression, { kind: Kind }>;

const PROCESS_COUNT: Expression = { kind: "system", value: "processCount" };

/** Stands in for an expression that was refused. Not a constant, so that no warning about its value follows. */
const REFUSED = PROCESS_COUNT;

/** Stands in for the `_` of a send in a trace block. Anything but a constant would do. */
const ANY_VALUE = PROCESS_COUNT;

const PREDEFINED_VALUES = new Map<string, Expression>([
  ["_nr_pr", PROCESS_COUNT],
  ["_last", { kind: "system", value: "last" }],
  ["timeout", { kind: "system", value: "timeout" }],
  ["np_", unary("!", { kind: "anyProcessAt", mark: "progress" })],
]);

const PROCESS_QUERIES = { enabled: "enabled", pc_value: "location", get_priority: "priority" } as const;

export function lowerPlace(path: ast.VariablePath, context: Context): Place | undefined {
  const root = variableNamed(path.segments[0].name, context);
  return root && followPath(root, path, (index) => lowerExpression(index, context), context.model.problems);
}

export function lowerReference(path: ast.VariablePath, context: Context): Reference | undefined {
  const place = lowerPlace(path, context);
  return place && scalarAt(place, context.model.problems);
}

function read(reference: Reference | undefined): Expression {
  return reference ? { kind: "read", reference } : REFUSED;
}

/** The value of an mtype constant or a predefined name. */
function namedValue(path: ast.VariablePath, context: Context): Expression | undefined {
  const name = bareName(path);
  if (name === undefined) return undefined;
  if (context.owner === "trace" && name === "_") return ANY_VALUE;
  if (context.owner === "process" && name === "_priority") {
    context.model.usesPriorities = true;
    return { kind: "processQuery", query: "priority", pid: OWN_PID };
  }
  const meaning = context.names.lookup(name);
  if (meaning) return meaning.kind === "mtype" ? { kind: "constant", value: meaning.value, name } : undefined;
  if (name !== "_pid") return PREDEFINED_VALUES.get(name);
  if (context.owner === "process") return OWN_PID;
  context.model.problems.warn(path.span, "outside a process, _pid is always 0");
  return constant(0);
}

/** SPIN lets any variable hold the number of a channel that is only tested. */
export function lowerChannel(
  path: ast.VariablePath,
  context: Context,
  otherType: "error" | "warn" = "error",
): Expression {
  const reference = lowerReference(path, context);
  if (reference && reference.variable.type.name !== "chan") {
    const { name } = path.segments[path.segments.length - 1];
    context.model.problems[otherType](path.span, `'${name.text}' has type ${reference.variable.type.name}, not chan`);
  }
  return read(reference);
}

function scalarsAt(path: ast.VariablePath, context: Context): Reference[] {
  const place = lowerPlace(path, context);
  return place ? flattenPlace(place, context.model) : [];
}

/** The values of a send or a `run`, with structures flattened. */
export function lowerArguments(values: readonly ast.Expression[], context: Context): Expression[] {
  return values.flatMap((value) =>
    value.kind === "path" && !namedValue(value, context)
      ? scalarsAt(value, context).map(read)
      : [lowerExpression(value, context)],
  );
}

export function lowerReceiveFields(fields: readonly ast.ReceiveArgument[], context: Context): ReceiveField[] {
  return fields.flatMap((field): ReceiveField[] => {
    if (field.kind === "match")
      return lowerArguments([field.value], context).map((value) => ({ kind: "match", value }));
    if (bareName(field) === "_") return [{ kind: "ignore" }];
    const value = namedValue(field, context);
    if (value === OWN_PID) {
      // Only a poll comes here, since a receive into `_pid` makes it a variable.
      context.model.problems.warn(field.span, "as in SPIN, _pid matches any value here; to match it, write eval(_pid)");
      return [{ kind: "ignore" }];
    }
    if (value?.kind === "constant") return [{ kind: "match", value }];
    if (value) {
      context.model.problems.error(
        field.span,
        `'${bareName(field)}' cannot be stored in; to match it, write eval(${bareName(field)})`,
      );
      return [];
    }
    return scalarsAt(field, context).map((target) => ({ kind: "store", target }));
  });
}

function processNamed(name: ast.Name, { model }: Context): ProcessSignature | undefined {
  const { processes, problems } = model;
  return processes.get(name.text) ?? problems.unknown(name, `there is no proctype '${name.text}'`, processes.keys());
}

/** If the expression is the name of a variable, the value that it starts with. */
function initialValueOf(node: ast.Expression, { names }: Context): Expression | undefined {
  const meaning = node.kind === "path" ? names.lookup(bareName(node) ?? "") : undefined;
  if (meaning?.kind !== "variable") return undefined;
  const { initial } = meaning.storage.member;
  return initial?.kind === "values" ? initial.values[0] : constant(0);
}

/** A number that must be known when the model is loaded. `what` names it in errors. */
export function lowerConstant(
  node: ast.Expression,
  what: string,
  [least, most]: readonly [number, number],
  context: Context,
): number | undefined {
  const { problems } = context.model;
  let value = lowerExpression(node, context);
  if (value === REFUSED && problems.failed) return undefined;
  const initial = initialValueOf(node, context);
  if (initial) {
    value = initial;
    problems.warn(node.span, `${what} is a variable, so its initial value is used`);
  }
  if (value.kind !== "constant") return problems.error(node.span, `${what} must be a constant`);
  if (value.value < least) return problems.error(node.span, `${what} is ${value.value}, but must be at least ${least}`);
  if (value.value > most) return problems.error(node.span, `${what} is ${value.value}, above the limit of ${most}`);
  return value.value;
}

/** Like `lowerConstant`, except that a variable with no usable initial value stands for `fallback`, as in SPIN. */
export function lowerCount(
  node: ast.Expression,
  what: string,
  range: readonly [number, number],
  fallback: number,
  context: Context,
): number | undefined {
  const initial = initialValueOf(node, context);
  if (!initial || (initial.kind === "constant" && initial.value > 0)) return lowerConstant(node, what, range, context);
  context.model.problems.warn(node.span, `${what} is a variable, and as in SPIN is taken to be ${fallback}`);
  return fallback;
}

/** A `run` may ask for priority 0, and gets 1. */
export function lowerPriority(node: ast.Expression | undefined, least: 0 | 1, context: Context): number {
  if (!node) return 1;
  context.model.usesPriorities = true;
  return lowerConstant(node, "the priority", [least, MAX_PRIORITY], context) || 1;
}

function withoutRuns(context: Context): Context {
  return context.hoistedRuns ? { ...context, hoistedRuns: undefined } : context;
}

export function lowerRun(node: Node<"run">, context: Context): RunAction | undefined {
  const process = processNamed(node.process, context);
  const values = lowerArguments(node.arguments, withoutRuns(context));
  if (!process) return undefined;
  const priority = lowerPriority(node.priority, 0, context);
  const action: RunAction = { kind: "run", processType: process.index, arguments: values, priority };
  context.model.runs.push({ process, action, span: node.span });
  return action;
}

/** The run goes before its statement, which then finds the new process as the youngest. */
function hoistRun(node: Node<"run">, context: Context): Expression {
  const { hoistedRuns, model } = context;
  if (hoistedRuns?.length === 0) {
    const action = lowerRun(node, context);
    if (action) hoistedRuns.push(action);
    return binary("-", PROCESS_COUNT, constant(1));
  }
  const message = hoistedRuns
    ? "a statement can have only one 'run'"
    : "'run' cannot be used here; write it as a statement, or assign its result as in 'p = run P()'";
  return model.problems.error(node.span, message) ?? REFUSED;
}

function lowerRemote(node: Node<"remoteLabel" | "remoteRead">, context: Context): Expression | undefined {
  const { problems, remoteLabels } = context.model;
  const process = processNamed(node.process, context);
  const pid = node.pid && lowerExpression(node.pid, context);
  if (!process) return undefined;
  if (node.kind === "remoteLabel") {
    const { label } = node;
    const { locations } = entry(remoteLabels, `${process.index}@${label.text}`, () => ({
      process,
      label,
      locations: [],
    }));
    return { kind: "remoteLabel", processType: process.index, pid, locations };
  }
  const [{ name }] = node.variable.segments;
  const locals = process.locals.byName;
  const root =
    (name.text === "_pid" ? pidVariable(name.span, { ...context, scope: process.locals }) : locals.get(name.text)) ??
    problems.unknown(name, `${process.name.text} has no variable '${name.text}'`, locals.keys());
  const place = root && followPath(root, node.variable, (index) => lowerExpression(index, context), problems);
  const reference = place && scalarAt(place, problems);
  return reference && { kind: "remoteRead", processType: process.index, pid, reference };
}

/** `->` and `<->` between plain values, as inside an atom of a formula. */
function lowerConnective(node: Node<"temporalUnary" | "temporalBinary">, context: Context): Expression | undefined {
  if (node.operator !== "implies" && node.operator !== "iff") {
    return context.model.problems.error(node.span, "a temporal formula cannot be used as a value");
  }
  const notLeft = unary("!", lowerExpression(node.left, context));
  const right = lowerExpression(node.right, context);
  return node.operator === "implies" ? binary("||", notLeft, right) : binary("==", notLeft, unary("!", right));
}

/** Of a quantifier. A variable's initial value would be a surprise here. */
export function lowerBound(node: ast.Expression, context: Context): number | undefined {
  const { problems } = context.model;
  const bound = lowerExpression(node, context);
  if (bound.kind === "constant") return bound.value;
  if (bound === REFUSED && problems.failed) return undefined;
  return problems.error(node.span, "a quantifier's bounds must be constants; test a variable bound in its body");
}

export function lowerExpression(node: ast.Expression, context: Context): Expression {
  checkpoint();
  switch (node.kind) {
    case "number":
      return constant(node.value | 0);
    case "path":
      return namedValue(node, context) ?? read(lowerReference(node, context));
    case "unary":
      return unary(node.operator, lowerExpression(node.operand, context));
    case "binary": {
      const mayBeSkipped = node.operator === "&&" || node.operator === "||";
      const left = lowerExpression(node.left, context);
      const right = lowerExpression(node.right, mayBeSkipped ? withoutRuns(context) : context);
      if (node.operator === "<<" || node.operator === ">>") checkShift(right, node.span, context.model.problems);
      return binary(node.operator, left, right);
    }
    case "conditional":
      return conditional(
        lowerExpression(node.condition, context),
        lowerExpression(node.whenTrue, withoutRuns(context)),
        lowerExpression(node.whenFalse, withoutRuns(context)),
      );
    case "channelStatus":
      return { kind: "channelStatus", query: node.query, channel: lowerChannel(node.channel, context, "warn") };
    case "poll": {
      const channel = lowerChannel(node.channel, context, "warn");
      return { kind: "poll", channel, fields: lowerReceiveFields(node.fields, context), random: node.random };
    }
    case "run":
      return hoistRun(node, context);
    case "processQuery":
      if (node.query === "get_priority") context.model.usesPriorities = true;
      return { kind: "processQuery", query: PROCESS_QUERIES[node.query], pid: lowerExpression(node.pid, context) };
    case "remoteLabel":
    case "remoteRead":
      return lowerRemote(node, context) ?? REFUSED;
    case "quantified": {
      const inner = withoutRuns(context);
      return lowerExpression(
        writtenOut(node, (bound) => lowerBound(bound, inner), inner),
        inner,
      );
    }
    case "temporalUnary":
    case "temporalBinary":
      return lowerConnective(node, context) ?? REFUSED;
  }
}
