import { elementCount, type Reference } from "../../ir/expression";
import type { ProcessInstance } from "../../ir/instance";
import { type Initializer, MAX_CHANNELS, type Scope } from "../../ir/model";
import { layoutOf } from "../layout/layout";
import { wordsOf } from "../layout/packing";
import { type Context, errorSite } from "./context";
import { ExpressionCode } from "./expressions";
import { fill, write } from "./fields";
import { Block, logWords, numberedNames } from "./program";
import { placeValue, setLocation } from "./slots";

export function initialize(
  context: Context,
  block: Block,
  code: ExpressionCode,
  { variable, values }: Initializer,
): void {
  const field = code.fieldOf(variable);
  const computed = values.map((value) => block.bind(code.value(value)));
  if (!field) return;
  computed.forEach((value, element) => {
    if (element < computed.length - 1) write(context, block, field, element, value);
    else fill(context, block, field, element, value);
  });
}

/** Gives every variable of a new scope its first value, from the parameters `m0`, `m1`, ... if it has any. */
export function createScope(context: Context, block: Block, scope: Scope, process?: ProcessInstance): void {
  const code = new ExpressionCode(context, process);
  const parameters: readonly Reference[] = process?.type.parameters ?? [];
  const given = new Set([...scope.initializers, ...parameters].map(({ variable }) => variable));
  for (const variable of scope.variables) {
    const field = code.fieldOf(variable);
    const channels = scope.channels.filter((channel) => channel.variable === variable).length;
    if (field && !given.has(variable) && channels < elementCount(variable)) fill(context, block, field, 0, "0");
  }
  parameters.forEach((reference, index) => {
    const field = code.fieldOf(reference.variable);
    if (field) write(context, block, field, code.element(reference), `m${index}`);
  });
  for (const { declaration, number } of (process ?? context.system.globals).channels) {
    const field = code.fieldOf(declaration.variable);
    if (field) write(context, block, field, declaration.element, `${number}`);
  }
  for (const initializer of scope.initializers) initialize(context, block, code, initializer);
}

/** A block whose changes stay, for callers that undo them in another way or not at all. */
export function lastingBlock(context: Context): Block {
  return new Block(context.program, { has: () => true });
}

/** The name of a function of the priority and the parameters that brings this process to life. */
export function creator(context: Context, process: ProcessInstance): string {
  const { type } = process;
  return context.program.define(
    `create_${process.key}`,
    ["priority", ...numberedNames("m", type.parameters.length)],
    () => {
      const { slot, stored, scratch, priority } = layoutOf(context.layout, process);
      const block = lastingBlock(context);
      block.add(logWords(new Set([slot.counter, ...stored, ...scratch].flatMap(wordsOf))));
      if (context.options.profile && process.pid >= 0)
        block.add(`observeProcess(${context.system.processes.indexOf(process)});`);
      setLocation(context, block, process, type.start);
      if (priority) write(context, block, priority, 0, "priority");
      createScope(context, block, type.locals, process);
      if (context.layout.claims.includes(process)) {
        // As anywhere else in a claim, a run-time error leads to its end.
        block.open("if (bad !== 0)");
        block.add("bad = 0;");
        setLocation(context, block, process, type.final);
      }
      return block.toString();
    },
  );
}

function channelCount(context: Context): string {
  const local = context.layout.slots.map((slot) => placeValue(context, slot, ({ process }) => process.channels.length));
  return [context.system.globals.channels.length, ...local.filter((count) => count !== "0")].join(" + ");
}

/** A call that starts a process of the type at the free pid. It logs what it changes, and may set `bad`. */
export function spawnCall(context: Context, processType: number, pid: string, values: readonly string[]): string {
  const type = context.system.model.processTypes[processType];
  const names = ["priority", ...numberedNames("m", type.parameters.length)];
  const name = context.program.define(`spawn${processType}`, ["pid", ...names], () => {
    const ownChannels = type.locals.channels.length;
    const site = errorSite(context, () => `more than ${MAX_CHANNELS} channels would exist`);
    const cases = context.system.processes
      .filter((process) => process.processType === processType)
      .map(
        (p) => `if (pid === ${p.pid} && base === ${p.channelBase}) return ${creator(context, p)}(${names.join(", ")});`,
      );
    return [
      `const base = ${ownChannels > 0 ? channelCount(context) : 0};`,
      `if (base > ${MAX_CHANNELS - ownChannels}) return fail(${site}, 0);`,
      ...cases,
      `missProcess(pid, ${processType}, base);`,
    ].join("\n");
  });
  return `${name}(${[pid, ...values].join(", ")})`;
}
