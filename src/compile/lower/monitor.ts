import type { ChannelInstance, ProcessInstance } from "../../ir/instance";
import type { Action } from "../../ir/model";
import { assign, BLOCKED, type Command, fail, type Update, when } from "../../system/command";
import {
  binary,
  conditional,
  constant,
  equals,
  type Fault,
  joined,
  not,
  ONE,
  type Term,
  ZERO,
} from "../../system/term";
import { type Environment, ExpressionLowering } from "./expressions";
import { runTimeError } from "./faults";

/** A send or a receive, with the values as the channel holds them. */
export interface ChannelEvent {
  readonly direction: "send" | "receive";
  readonly channel: ChannelInstance;
  readonly message: readonly Term[];
}

interface Judgement {
  /** The block's next location code; 0 once it has lost track, after which it watches no more. */
  readonly next: Term;
  readonly faults: readonly { readonly occurs: Term; readonly message: string }[];
}

/** A model's `trace` or `notrace` block, which follows the operations on the channels that it names. */
export class MonitorLowering {
  private readonly expressions: ExpressionLowering;

  constructor(
    private readonly environment: Environment,
    private readonly monitor: ProcessInstance,
  ) {
    this.expressions = new ExpressionLowering(environment, monitor, ZERO);
  }

  follow(event: ChannelEvent): Update[] {
    const counter = this.environment.instances.counterOf(this.monitor);
    const judgement = this.judge(event);
    if (!judgement) return [];
    const assertions = judgement.faults.map(({ occurs, message }): Update => {
      const fault: Fault = { kind: "trace", describe: () => message };
      return { kind: "assert", condition: not(occurs), fault };
    });
    return [...assertions, assign(counter, judgement.next)];
  }

  /** A rendezvous send that nobody takes is judged like any other, and leaves the block where it is. */
  refused(event: ChannelEvent): Command {
    return (this.judge(event)?.faults ?? []).reduceRight((others: Command, { occurs, message }) => {
      return when(occurs, fail(runTimeError(() => `${message} (an offer counts, even if nobody receives it)`)), others);
    }, BLOCKED);
  }

  private judge(event: ChannelEvent): Judgement | undefined {
    const { instances, table } = this.environment;
    const { monitor } = this;
    const { locations, transitions, final } = monitor.type;
    const isWatched = joined(
      "||",
      transitions.map(({ action }) => this.concerns(action, event)),
    );
    if (isWatched === ZERO) return undefined;
    const kind = instances.model.eventMonitor?.kind;
    const ask = (
      term: (options: readonly { follows: Term; target: number }[]) => Term,
      idle = (_: number): Term => ZERO,
    ): Term =>
      table.atLocation(monitor, ({ location }) => {
        const options = locations[location].levels
          .flat()
          .map(({ action, target }) => ({ follows: this.follows(action, event), target }));
        return conditional(isWatched, term(options), idle(location));
      });
    const next = ask(
      (options) =>
        options.reduceRight(
          (later: Term, { follows, target }) =>
            conditional(follows, constant(instances.codeOf(monitor, target)), later),
          ZERO,
        ),
      (location) => constant(instances.codeOf(monitor, location)),
    );
    const count = (test: (matches: Term) => Term): Term =>
      ask((options) =>
        test(
          joined(
            "+",
            options.map(({ follows }) => follows),
          ),
        ),
      );
    const completes = ask((options) =>
      options.reduceRight(
        (later: Term, { follows, target }) => conditional(follows, constant(Number(target === final)), later),
        ZERO,
      ),
    );
    const faults = [
      kind === "trace"
        ? { occurs: count(not), message: "the trace block does not allow this" }
        : { occurs: completes, message: "the sequence that the notrace block forbids is complete" },
      {
        occurs: count((matches) => binary(">", matches, ONE)),
        message: `more than one option of the ${kind} block matches this`,
      },
    ];
    return { next, faults };
  }

  private concerns(action: Action, { direction, channel }: ChannelEvent): Term {
    return action.kind === direction ? equals(this.expressions.term(action.channel), channel.number) : ZERO;
  }

  /** A jump matches every event, and a variable in a send every value. */
  private follows(action: Action, event: ChannelEvent): Term {
    if (action.kind === "guard") return ONE;
    const sent = action.kind === "send" ? action.values : [];
    const matches =
      action.kind === "receive"
        ? this.expressions.matches(action.fields)
        : sent.flatMap((value, field) =>
            value.kind === "read" ? [] : [{ field, value: this.expressions.term(value) }],
          );
    const tests = matches.map(({ field, value }) =>
      field < event.message.length ? binary("==", event.message[field], value) : ZERO,
    );
    return joined("&&", [this.concerns(action, event), ...tests]);
  }
}
