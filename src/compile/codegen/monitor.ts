import type { Action, Transition } from "../../ir/model";
import { layoutOf } from "../layout/layout";
import { wordsOf } from "../layout/packing";
import type { ProcessInstance } from "../shape/system";
import type { ChannelCode } from "./channels";
import { type Context, flagFailure } from "./context";
import { anyOf, ExpressionCode } from "./expressions";
import { setRawCode } from "./fields";
import { type Block, numberedNames } from "./program";
import { placeSwitch } from "./slots";

type Direction = "send" | "receive";

/** The operations that the block can follow at a location, looking through its jumps. */
function offered(monitor: ProcessInstance, location: number): Transition[] {
  const reached = new Set([location]);
  const operations: Transition[] = [];
  for (const at of reached) {
    for (const transition of monitor.type.locations[at].levels.flat()) {
      if (transition.action.kind === "guard") reached.add(transition.target);
      else operations.push(transition);
    }
  }
  return operations;
}

function watcherBody(context: Context, monitor: ProcessInstance, direction: Direction, arity: number): string {
  const code = new ExpressionCode(context, monitor);
  const { slot, codes } = layoutOf(context.layout, monitor);
  const forbids = context.system.model.eventMonitor?.kind === "notrace";
  const message = forbids
    ? "the sequence that the notrace block forbids is complete"
    : "the trace block does not allow this";
  const failure = flagFailure(context, { kind: "trace", message });
  const concerns = (action: Action): string =>
    action.kind === direction ? `number === ${code.value(action.channel)}` : "false";
  const follows = (action: Action): string => {
    const sent = action.kind === "send" ? action.values : [];
    const matches =
      action.kind === "receive"
        ? code.matches(action.fields)
        : sent.flatMap((value, field) => (value.kind === "read" ? [] : [{ field, value: code.value(value) }]));
    return [
      concerns(action),
      ...matches.map(({ field, value }) => (field < arity ? `m${field} === ${value}` : "false")),
    ].join(" && ");
  };
  const steps = placeSwitch(context, slot, ({ location }) => {
    const options = offered(monitor, location).map(({ action, target }) => {
      const completed = forbids && target === monitor.type.final ? failure : "";
      return `if (${follows(action)}) { ${setRawCode(context.program, slot.counter, 0, `${codes.get(target)}`)} ${completed} return; }`;
    });
    // With its counter at 0 the block has lost track, and watches no more.
    return [...options, setRawCode(context.program, slot.counter, 0, "0"), forbids ? "" : failure].join("\n");
  });
  return `if (!${anyOf(monitor.type.transitions.map(({ action }) => concerns(action)))}) return;\n${steps}`;
}

/** Shows a channel operation to the model's `trace` or `notrace` block, if it has one. */
export function watch(
  context: Context,
  block: Block,
  direction: Direction,
  channel: ChannelCode,
  message: () => readonly string[],
): void {
  const { monitor } = context.layout;
  if (!monitor) return;
  const values = message();
  const name = context.program.define(
    `watch_${direction}${values.length}`,
    ["number", ...numberedNames("m", values.length)],
    () => watcherBody(context, monitor, direction, values.length),
  );
  block.save(wordsOf(layoutOf(context.layout, monitor).slot.counter));
  block.add(`${name}(${[channel.attribute(({ number }) => number), ...values].join(", ")});`);
}
