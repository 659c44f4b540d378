import type { IntegerType, ReceiveField } from "../../ir/expression";
import { type ChannelInstance, isRendezvous } from "../../ir/instance";
import type { Action } from "../../ir/model";
import {
  assign,
  BLOCKED,
  type Command,
  fail,
  first,
  perform,
  switchCommand,
  type Update,
  when,
} from "../../system/command";
import { binary, constant, equals, joined, ONE, read, type Term, ZERO } from "../../system/term";
import { cutMarks } from "./cuts";
import { agrees } from "./expressions";
import { NO_CHANNEL, RENDEZVOUS_IN_D_STEP, RENDEZVOUS_POLLED, wrongArity } from "./faults";
import { assignTo, eventOf, resetsOf, type Statement } from "./statements";

export type Send = Extract<Action, { kind: "send" }>;
export type Receive = Extract<Action, { kind: "receive" }>;

/** The value that a field of this type holds. */
export function cut(value: Term, { bits, signed }: IntegerType): Term {
  if (bits === 32) return value;
  const spare = constant(32 - bits);
  return signed ? binary(">>", binary("<<", value, spare), spare) : binary("&", value, constant(2 ** bits - 1));
}

function onChannel(
  { lowering, process, expressions }: Statement,
  action: Send | Receive,
  branch: (channel: ChannelInstance) => Command,
): Command {
  const number = expressions.term(action.channel);
  return lowering.table.byChannel(number, process, switchCommand, fail(NO_CHANNEL, number), branch);
}

/** Puts the values in temporaries, and gives the terms that read them back. */
function held({ lowering }: Statement, terms: readonly Term[]): { updates: Update[]; values: Term[] } {
  const { values } = lowering.instances.temporaries;
  return {
    updates: terms.map((term, index) => assign(values, term, constant(index))),
    values: terms.map((_, index) => read(values, constant(index))),
  };
}

function announce(
  { lowering }: Statement,
  direction: "send" | "receive",
  channel: ChannelInstance,
  message: readonly Term[],
): Update[] {
  return [
    ...(lowering.monitor?.follow({ direction, channel, message }) ?? []),
    { kind: "show", channel: channel.number, values: message },
  ];
}

function storeFields(statement: Statement, fields: readonly ReceiveField[], message: readonly Term[]): Update[] {
  const updates = fields.flatMap((field, index) =>
    field.kind === "store" ? assignTo(statement.expressions, field.target, message[index]) : [],
  );
  const stores = updates.flatMap((update) =>
    update.kind === "assign" ? [[update.value, update.variable.type] as const] : [],
  );
  return [...cutMarks(statement, stores), ...updates];
}

function sendingCuts(statement: Statement, { fields }: ChannelInstance, values: readonly Term[]): Update[] {
  return cutMarks(
    statement,
    values.map((value, field) => [value, fields[field].type]),
  );
}

export function lowerSend(statement: Statement, action: Send): Command {
  const values = action.values.map((value) => statement.expressions.term(value));
  return onChannel(statement, action, (channel) => {
    if (isRendezvous(channel)) return handOver(statement, channel, values);
    const hasRoom = binary("<", statement.expressions.lengthOf(channel), constant(channel.declaration.capacity));
    if (channel.fields.length !== values.length)
      return when(hasRoom, fail(wrongArity(channel.fields.length, values.length)));
    return when(hasRoom, statement.finish(enqueue(statement, channel, values, action.sorted)));
  });
}

/** Messages lie field by field, oldest first. */
function enqueue(statement: Statement, channel: ChannelInstance, given: readonly Term[], sorted: boolean): Update[] {
  const { expressions, lowering } = statement;
  const { length, fields } = lowering.instances.queueOf(channel);
  const { position } = lowering.instances.temporaries;
  const { updates, values } = sorted ? held(statement, given) : { updates: [] as Update[], values: given };
  const index = read(sorted ? position : length);
  const firstEvent = constant(lowering.events.lengthOf(channel.declaration.variable));
  if (sorted) {
    const isLarger = (message: Term): Term =>
      fields.reduceRight((later: Term, field, at) => {
        const stored = read(field, message);
        return binary("||", binary(">", stored, values[at]), binary("&&", binary("==", stored, values[at]), later));
      }, ZERO);
    updates.push(assign(position, expressions.find(channel, isLarger)));
    for (const variable of fields) updates.push({ kind: "insert", variable, index });
  }
  return [
    ...sendingCuts(statement, channel, given),
    ...updates,
    ...fields.map((field, at) => assign(field, values[at], index)),
    ...announce(
      statement,
      "send",
      channel,
      fields.map((field) => read(field, index)),
    ),
    assign(length, binary("+", read(length), ONE)),
    ...(lowering.purpose.marksLengths ? [{ kind: "mark", event: binary("+", firstEvent, read(length)) } as const] : []),
  ];
}

/** The receiver's half ends the step, so the sender's half comes first. */
function handOver(statement: Statement, channel: ChannelInstance, given: readonly Term[]): Command {
  const { lowering, process, expressions, transition, insideDStep, timeout } = statement;
  const { instances } = lowering;
  if (insideDStep || transition.dStepEntry !== undefined) return fail(RENDEZVOUS_IN_D_STEP);
  if (channel.fields.length !== given.length) return fail(wrongArity(channel.fields.length, given.length));
  const { updates, values } = held(
    statement,
    given.map((value, index) => cut(value, channel.fields[index].type)),
  );
  const { sender, event } = instances.temporaries;
  const ownHalf = [
    ...sendingCuts(statement, channel, given),
    ...updates,
    assign(sender, constant(process.pid)),
    assign(event, eventOf(statement, "ran")),
    assign(instances.counterOf(process), constant(instances.codeOf(process, transition.target))),
    ...resetsOf(expressions, transition, "local"),
    ...(lowering.fairSteps?.onTaking(process, transition) ?? []),
    ...lowering.mergeLater(process, transition.target),
  ];
  const refused = lowering.monitor?.refused({ direction: "send", channel, message: values }) ?? BLOCKED;
  return perform(ownHalf, first([lowering.receivers(channel, timeout), refused]));
}

/** The second half of a rendezvous, whose message is in the temporaries. */
export function lowerAcceptance(statement: Statement, action: Receive, channel: ChannelInstance): Command {
  const { expressions, lowering } = statement;
  const { values, event } = lowering.instances.temporaries;
  const message = channel.fields.map((_, index) => read(values, constant(index)));
  const tests = expressions.matches(action.fields).map((match) => agrees(channel, match, message[match.field] ?? ZERO));
  const guard = joined("&&", [equals(expressions.term(action.channel), channel.number), ...tests]);
  if (guard === ZERO) return BLOCKED;
  if (message.length !== action.fields.length)
    return when(guard, fail(wrongArity(message.length, action.fields.length)));
  const updates: Update[] = [
    { kind: "mark", event: read(event) },
    ...announce(statement, "send", channel, message),
    ...(lowering.monitor?.follow({ direction: "receive", channel, message }) ?? []),
    ...storeFields(statement, action.fields, message),
  ];
  return when(guard, statement.finish(updates));
}

export function lowerReceive(statement: Statement, action: Receive): Command {
  const { expressions, lowering } = statement;
  if (lowering.hasOnlyRendezvous && !action.peek) {
    // As in SPIN, it only waits for a sender, even if its channel is not set.
    return when(expressions.term(action.channel), BLOCKED, BLOCKED);
  }
  const matches = expressions.matches(action.fields);
  return onChannel(statement, action, (channel) => {
    if (isRendezvous(channel)) return action.peek ? fail(RENDEZVOUS_POLLED) : BLOCKED;
    const length = expressions.lengthOf(channel);
    if (!action.random)
      return when(
        binary("&&", length, expressions.isMatched(channel, matches, ZERO)),
        dequeue(statement, action, channel, ZERO),
      );
    const { position } = lowering.instances.temporaries;
    const found = expressions.find(channel, (message) => expressions.isMatched(channel, matches, message));
    const computed = matches.map(({ value }): Update => ({ kind: "evaluate", value }));
    const taken = when(binary("<", read(position), length), dequeue(statement, action, channel, read(position)));
    return when(length, perform([...computed, assign(position, found)], taken));
  });
}

function dequeue(statement: Statement, action: Receive, channel: ChannelInstance, index: Term): Command {
  const { length, fields } = statement.lowering.instances.queueOf(channel);
  const given = action.fields.length;
  if (action.peek ? fields.length < given : fields.length !== given) return fail(wrongArity(fields.length, given));
  const message = fields.slice(0, given).map((field) => read(field, index));
  const stores = storeFields(statement, action.fields, message);
  if (action.peek) return statement.finish([{ kind: "show", channel: channel.number, values: message }, ...stores]);
  return statement.finish([
    ...announce(statement, "receive", channel, message),
    ...stores,
    ...fields.map((variable): Update => ({ kind: "remove", variable, index })),
    assign(length, binary("-", read(length), ONE)),
  ]);
}
