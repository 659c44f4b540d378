import type { ProcessInstance } from "../../ir/instance";
import type { Action } from "../../ir/model";
import { layoutOf } from "../layout/layout";
import { wordsOf } from "../layout/packing";
import type { ChannelCode } from "./channels";
import { type Context, errorSite, flagFailure } from "./context";
import { anyOf, ExpressionCode } from "./expressions";
import { setRawCode } from "./fields";
import { type Block, numberedNames } from "./program";
import { placeSwitch, placeTest } from "./slots";

/** An "offer" is a rendezvous send that nobody takes. The block judges it like a send, and stays where it is. */
type Event = "send" | "receive" | "offer";

function watcherBody(context: Context, monitor: ProcessInstance, event: Event, arity: number): string {
  const code = new ExpressionCode(context, monitor);
  const { slot, codes } = layoutOf(context.layout, monitor);
  const kind = context.system.model.eventMonitor?.kind;
  const failure = (message: string): string =>
    event === "offer"
      ? `fail(${errorSite(context, () => `${message} (an offer counts, even if nobody receives it)`)}, 0);`
      : flagFailure(context, { kind: "trace", message });
  const moveTo = (place = 0): string =>
    event === "offer" ? "" : setRawCode(context.program, slot.counter, 0, `${place}`);
  const concerns = (action: Action): string =>
    action.kind === (event === "offer" ? "send" : event) ? `number === ${code.value(action.channel)}` : "false";
  const follows = (action: Action): string => {
    if (action.kind === "guard") return "true";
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
    const options = monitor.type.locations[location].levels.flat().map(({ action, target }) => {
      const isForbidden = kind === "notrace" && target === monitor.type.final;
      const completed = isForbidden ? failure("the sequence that the notrace block forbids is complete") : "";
      return `if (${follows(action)} && matches++ === 0) { ${moveTo(codes.get(target))} ${completed} }`;
    });
    return options.join("\n");
  });
  // With its counter at 0 the block has lost track, and watches no more.
  const isWatching = placeTest(context, slot, () => true);
  return `if (!${isWatching} || !${anyOf(monitor.type.transitions.map(({ action }) => concerns(action)))}) return;
let matches = 0;
${steps}
if (matches > 1) ${failure(`more than one option of the ${kind} block matches this`)}
if (matches === 0) { ${moveTo()} ${kind === "trace" ? failure("the trace block does not allow this") : ""} }`;
}

/** Shows a channel operation to the model's `trace` or `notrace` block, if it has one. */
export function watch(
  context: Context,
  block: Block,
  event: Event,
  channel: ChannelCode,
  message: () => readonly string[],
): void {
  const { monitor } = context.layout;
  if (!monitor) return;
  const values = message();
  const name = context.program.define(
    `watch_${event}${values.length}`,
    ["number", ...numberedNames("m", values.length)],
    () => watcherBody(context, monitor, event, values.length),
  );
  if (event !== "offer") block.save(wordsOf(layoutOf(context.layout, monitor).slot.counter));
  block.add(`${name}(${[channel.attribute(({ number }) => number), ...values].join(", ")});`);
}
