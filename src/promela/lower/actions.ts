import { constant, type Expression, type ReceiveField } from "../../ir/expression";
import type { Action, Transition } from "../../ir/model";
import { ONLY_EVENTS } from "../check/events";
import { expressionText } from "../check/expression-text";
import { checkFits, checkSubtype } from "../check/value-range";
import type * as ast from "../syntax/ast";
import { spinText } from "../syntax/spin-text";
import type { Context, RunAction } from "./context";
import { SKIP } from "./declarations";
import {
  lowerArguments,
  lowerChannel,
  lowerExpression,
  lowerReceiveFields,
  lowerReference,
  lowerRun,
} from "./expressions";
import { binary } from "./folding";
import { bareName } from "./places";
import { OWN_PID } from "./storage";

export type BasicStatement = Extract<
  ast.Statement,
  { kind: "condition" | "assign" | "increment" | "assert" | "print" | "send" | "receive" | "setPriority" }
>;

function setPriority(pid: Expression, priority: Expression, checked: boolean, context: Context): Action {
  context.model.usesPriorities = true;
  return { kind: "setPriority", pid, priority, checked };
}

function lowerAssignment(
  statement: Extract<BasicStatement, { kind: "assign" | "increment" }>,
  context: Context,
  inner: Context,
): Action {
  const name = bareName(statement.target);
  const value =
    statement.kind === "assign"
      ? lowerExpression(statement.value, inner)
      : binary(statement.operator, lowerExpression(statement.target, context), constant(1));
  if (name === "_") return { kind: "assign", value };
  if (name === "_priority") return setPriority(OWN_PID, value, false, context);
  const target = lowerReference(statement.target, context);
  if (!target) return SKIP;
  if (target.variable.path.length === 1) checkSubtype(value, target.variable.type, statement.span, context.model);
  checkFits(
    value,
    target.variable.type,
    `'${expressionText(statement.target)}'`,
    statement.span,
    context.model.problems,
  );
  return { kind: "assign", target, value };
}

function storesTwice(fields: readonly ReceiveField[]): boolean {
  const scalars = fields.flatMap((field) =>
    field.kind === "store" && field.target.indices.length === 0 && field.target.variable.path.length === 1
      ? [field.target.variable]
      : [],
  );
  return new Set(scalars).size < scalars.length;
}

/** In a trace block only a number or an mtype name must match. The rest becomes a read, which matches any value. */
function eventValues(written: ast.Expression, anyRead: Expression, context: Context): Expression[] {
  const isPlain = written.kind === "number" || written.kind === "path";
  if (!isPlain)
    context.model.problems.warn(
      written.span,
      "as in SPIN, this matches any value; only a number or an mtype name must match",
    );
  return lowerArguments([written], context).map((value) => (isPlain && value.kind === "constant" ? value : anyRead));
}

function lowerAction(statement: BasicStatement, context: Context, hoistedRuns: RunAction[]): Action {
  const mayRun = { ...context, hoistedRuns };
  switch (statement.kind) {
    case "condition":
      if (statement.condition.kind === "run") return lowerRun(statement.condition, context) ?? SKIP;
      return { kind: "guard", condition: lowerExpression(statement.condition, context) };
    case "assign":
    case "increment":
      return lowerAssignment(statement, context, mayRun);
    case "assert":
      return { kind: "assert", condition: lowerExpression(statement.condition, mayRun) };
    case "print": {
      const values = statement.values.map((value) => lowerExpression(value, mayRun));
      return { kind: "print", format: statement.format, values };
    }
    case "send": {
      const channel = lowerChannel(statement.channel, context);
      const values =
        context.owner === "trace"
          ? statement.values.flatMap((value) => eventValues(value, channel, context))
          : lowerArguments(statement.values, context);
      return { kind: "send", channel, values, sorted: statement.sorted };
    }
    case "receive": {
      const channel = lowerChannel(statement.channel, context);
      const fields = lowerReceiveFields(statement.fields, context);
      if (context.owner === "process" && storesTwice(fields)) {
        context.model.problems.error(
          statement.span,
          "a receive cannot store two fields in one variable; use _ for one",
        );
      }
      return { kind: "receive", channel, fields, random: statement.random, peek: statement.peek };
    }
    case "setPriority":
      return setPriority(
        lowerExpression(statement.pid, context),
        lowerExpression(statement.priority, context),
        true,
        context,
      );
  }
}

function changesSystem(action: Action): boolean {
  if (action.kind === "assign") return action.target?.variable.scope === "global";
  return action.kind !== "guard" && action.kind !== "assert" && action.kind !== "print";
}

/** What a trace shows for the rest of a statement, once the `run` inside it has been shown. */
function textAfterRun(statement: BasicStatement): string {
  return statement.kind === "assign" && statement.value.kind === "run"
    ? `${expressionText(statement.target)} = (pid of the new ${statement.value.process.text})`
    : `(the rest of ${statement.text})`;
}

/** The statement's action, after that of a `run` inside it if there is one. */
export function lowerActions(statement: BasicStatement, context: Context): Pick<Transition, "action" | "text">[] {
  const runs: RunAction[] = [];
  const action = lowerAction(statement, context, runs);
  const actions = [...runs, action];
  const { problems } = context.model;
  if (context.owner === "never" && actions.some(changesSystem)) {
    problems.error(statement.span, "a never claim only watches the system, so it cannot change it");
  }
  const isSkip = action.kind === "guard" && action.condition.kind === "constant" && action.condition.value !== 0;
  const isRefused = statement.kind === "condition" && statement.labels.length === 0;
  if (context.owner === "trace" && !("channel" in action) && !isSkip && !isRefused)
    problems.error(statement.span, ONLY_EVENTS);
  const text = context.model.spinTexts ? spinText(statement) : statement.text;
  return actions.map((action, at) => ({ action, text: at === 0 ? text : textAfterRun(statement) }));
}
