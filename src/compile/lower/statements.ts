import type { Expression, Reference } from "../../ir/expression";
import { mayFail } from "../../ir/inputs";
import type { ProcessInstance } from "../../ir/instance";
import { type Action, MAX_CHANNELS, MAX_PRIORITY, MAX_PROCESSES, type Transition } from "../../ir/model";
import { assign, BLOCKED, type Command, evaluate, perform, type Update, when } from "../../system/command";
import { lazyCases } from "../../system/lazy";
import { binary, checked, conditional, constant, equals, failing, not, read, type Term, ZERO } from "../../system/term";
import { initialize } from "./creation";
import { cutMarks } from "./cuts";
import type { EventKind } from "./events";
import type { ExpressionLowering } from "./expressions";
import { ASSERTION, BAD_PRIORITY, TOO_MANY_CHANNELS, TOO_MANY_TOKENS } from "./faults";
import { BIRTH_STRIDE } from "./instances";
import type { ModelLowering } from "./model-lowering";

type Of<Kind extends Action["kind"]> = Extract<Action, { kind: Kind }>;

/** One transition of one process, and what comes after its action. */
export interface Statement {
  readonly lowering: ModelLowering;
  readonly process: ProcessInstance;
  readonly expressions: ExpressionLowering;
  readonly transition: Transition;
  readonly insideDStep: boolean;
  readonly timeout: boolean;
  /** Takes the statement, with these updates as its effect. */
  readonly finish: (updates: readonly Update[]) => Command;
}

export function eventOf(
  { lowering, process, transition }: Pick<Statement, "lowering" | "process" | "transition">,
  kind: EventKind,
): Term {
  return constant(lowering.events.numberOf(process.processType, transition, kind));
}

export function assignTo(expressions: ExpressionLowering, target: Reference | undefined, value: Term): Update[] {
  const element = target ? expressions.element(target) : ZERO;
  const variable = target && expressions.variableOf(target.variable);
  return variable
    ? [assign(variable, value, element)]
    : [element, value].filter(({ kind }) => kind !== "constant").map(evaluate);
}

/** Clears the variables whose values no longer matter after the transition. */
export function resetsOf(expressions: ExpressionLowering, { resets = [] }: Transition, only?: "local"): Update[] {
  const variables = resets.flatMap((dead) =>
    !only || dead.scope === only ? (expressions.variableOf(dead) ?? []) : [],
  );
  return variables.length === 0 ? [] : [{ kind: "clear", variables }];
}

/** The effect of an action that is always executable, and that a claim may have too. */
export function plainEffect(expressions: ExpressionLowering, action: Action): Update[] {
  const term = (expression: Expression): Term => expressions.term(expression);
  switch (action.kind) {
    case "assign":
      return assignTo(expressions, action.target, term(action.value));
    case "initialize":
      return action.initializers.flatMap((initializer) => initialize(expressions, initializer));
    case "assert":
      return [{ kind: "assert", condition: term(action.condition), fault: ASSERTION }];
    case "print":
      return [
        ...action.values.filter(mayFail).map(term).map(evaluate),
        { kind: "show", channel: 0, values: action.values.map(term) },
      ];
    default:
      throw new Error(`a ${action.kind} is not a plain effect`);
  }
}

/** Any action but a send or a receive. */
export function lowerAction(statement: Statement): Command {
  const { lowering, process, expressions, transition, finish } = statement;
  const { instances, table } = lowering;
  const { action } = transition;
  switch (action.kind) {
    case "guard": {
      const condition = expressions.term(action.condition);
      return condition === ZERO ? BLOCKED : when(condition, finish([]));
    }
    case "fire":
      return when(expressions.term(action.condition), finish(tokenChanges(expressions, action)));
    case "run":
      return run(statement, action);
    case "setPriority":
      return finish(setPriority(statement, action));
    case "exit": {
      const variables = [instances.counterOf(process), ...instances.variablesOf(process)];
      return when(not(table.isTaken(process.pid + 1)), finish([{ kind: "clear", variables }]));
    }
    default: {
      const effect = plainEffect(expressions, action);
      const marked = effect.flatMap((update) =>
        update.kind === "assign" || update.kind === "fill"
          ? [...cutMarks(statement, [[update.value, update.variable.type]]), update]
          : update,
      );
      return finish(marked);
    }
  }
}

function tokenChanges(expressions: ExpressionLowering, { changes }: Of<"fire">): Update[] {
  return changes.flatMap(({ variable, by, most }) => {
    const reference = { variable, indices: [] };
    const tokens = binary("+", expressions.term({ kind: "read", reference }), constant(by));
    return assignTo(expressions, reference, most === undefined ? tokens : checked(tokens, most + 1, TOO_MANY_TOKENS));
  });
}

function run(statement: Statement, { processType, priority, arguments: given }: Of<"run">): Command {
  const { lowering, expressions, timeout, finish } = statement;
  const { instances, table } = lowering;
  const values = [constant(priority), ...given.map((argument) => expressions.term(argument))];
  const passed = values.map((value, index) => assign(instances.temporaries.values, value, constant(index)));
  const stores = instances.model.processTypes[processType].parameters.flatMap(({ variable }, index) =>
    instances.model.unstored?.get(variable) === "dropped" ? [] : [[values[index + 1], variable.type] as const],
  );
  const own = instances.model.processTypes[processType].locals.channels.length;
  const isCrowded = binary(">", table.channelCount, constant(MAX_CHANNELS - own));
  const base = own === 0 ? ZERO : conditional(isCrowded, failing(TOO_MANY_CHANNELS), table.channelCount);
  const birth = assign(
    instances.births[processType],
    binary("+", binary("*", table.processCount, constant(BIRTH_STRIDE)), base),
  );
  const blocked = perform([{ kind: "mark", event: eventOf(statement, "blocked") }], BLOCKED);
  return when(
    equals(table.processCount, MAX_PROCESSES),
    blocked,
    finish([...cutMarks(statement, stores), ...passed, birth, lowering.creation(processType, timeout)]),
  );
}

function setPriority({ lowering, expressions }: Statement, action: Of<"setPriority">): Update[] {
  const { instances, table } = lowering;
  const { position, event: given } = instances.temporaries;
  const value = read(given);
  const isLegal = binary("&&", binary(">=", value, constant(1)), binary("<=", value, constant(MAX_PRIORITY)));
  const accepted = action.checked ? conditional(isLegal, value, failing(BAD_PRIORITY, value)) : value;
  const select = (on: Term, cases: (value: number) => readonly Update[]): readonly Update[] => [
    { kind: "switch", on, cases: lazyCases(cases) },
  ];
  const none: readonly Update[] = [];
  const named = table.withPid(read(position), (pid) => table.atPlace(pid, () => constant(pid + 1)));
  const change = select(named, (number) =>
    number === 0
      ? none
      : table.byPlace(number - 1, select, none, ({ process }) => {
          const priority = instances.priorityOf(process);
          return priority ? [assign(priority, accepted)] : none;
        }),
  );
  return [assign(position, expressions.term(action.pid)), assign(given, expressions.term(action.priority)), ...change];
}
