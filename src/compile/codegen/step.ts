import type { Expression, ReceiveField, Reference } from "../../ir/expression";
import { type ChannelInstance, isRendezvous, type ProcessInstance } from "../../ir/instance";
import { isZero } from "../../ir/intervals";
import { type Action, type Location, MAX_PRIORITY, MAX_PROCESSES, type Transition } from "../../ir/model";
import { layoutOf } from "../layout/layout";
import { wordsOf } from "../layout/packing";
import { type ChannelCode, RENDEZVOUS_POLLED } from "./channels";
import { type Context, errorSite, flagFailure } from "./context";
import type { CoverageEvent } from "./coverage";
import { initialize, spawnCall } from "./creation";
import type { ExpressionCode } from "./expressions";
import { clear, encode, setRawCode, truncated, write } from "./fields";
import { watch } from "./monitor";
import { Block } from "./program";
import { isAlive, isTaken, processCount, setLocation } from "./slots";

type Of<Kind extends Action["kind"]> = Extract<Action, { kind: Kind }>;

/** Where a transition is offered, and what its code does around the action itself. */
export interface StepSite {
  readonly location: Location;
  /** Only find out whether the transition is executable. */
  readonly dry: boolean;
  /** Code that records that it is. A transition that fails counts as executable. */
  readonly taken: string;
  /** Code that handles a run-time error, and clears `bad`. */
  readonly error: string;
  /** Code that handles a failed assertion in place of the step; without it the run steps over the failure. */
  readonly rejected?: string;
  /** Opens the code that makes one move, for callers that may only want it counted. */
  readonly enter: (block: Block) => void;
  /** Code that leaves the function, restoring nothing, if a move has been made for good. */
  readonly leave: string;
  /** Adds all that follows the action. */
  readonly proceed: (block: Block) => void;
  /** Adds what must wait for the end of the receiver's half of a rendezvous. */
  readonly proceedLater: (block: Block) => void;
  /** A call that offers a message to the other processes, and gives 1 if any can take it. */
  readonly offer: (channel: ChannelCode, message: readonly string[]) => string;
}

const isBuffered = (channel: ChannelInstance): boolean => !isRendezvous(channel);

/** Whether it is a guard that is false, or fails, in every state: `_pid == 2 && ready` for any other pid. */
export function neverPasses({ analysis }: ExpressionCode, { action }: Transition): boolean {
  return action.kind === "guard" && isZero(analysis.of(action.condition));
}

/** Writes the code of one transition of one process: its test, its effect and its failures. */
export class StepCode {
  constructor(
    private readonly context: Context,
    private readonly process: ProcessInstance,
    private readonly code: ExpressionCode,
    private readonly transition: Transition,
    private readonly site: StepSite,
  ) {}

  write(block: Block): void {
    const { action } = this.transition;
    switch (action.kind) {
      case "send":
        this.send(block, action);
        return;
      case "receive":
        this.receive(block, action);
        return;
      case "guard":
        this.require(block, () => this.code.condition(action.condition));
        if (neverPasses(this.code, this.transition)) return;
        break;
      case "run":
        if (this.context.layout.slots.length < MAX_PROCESSES) break;
        block.open(`if (${processCount(this.context)} === ${MAX_PROCESSES}) { ${this.markCode("blocked")} } else`);
        break;
      case "exit":
        block.open(`if (!${isTaken(this.context, this.context.layout.slots[this.process.pid + 1])})`);
        break;
    }
    if (!this.take(block)) return;
    this.effect(block, action);
    this.finish(block);
  }

  /** Writes a receive as the second half of a rendezvous. `message` holds names. */
  accept(block: Block, channel: ChannelCode, message: readonly string[]): void {
    const action = this.transition.action as Of<"receive">;
    this.require(block, () => {
      const matches = this.code
        .matches(action.fields)
        .map(({ field, value }) => `${message[field] ?? (message.length > 1 ? value : 0)} === ${value}`);
      return [`${this.code.value(action.channel)} === ${channel.attribute(({ number }) => number)}`, ...matches].join(
        " && ",
      );
    });
    if (!this.take(block)) return;
    this.checkArity(block, channel, action.fields.length);
    this.announce(block, "send", channel, () => message);
    watch(this.context, block, "receive", channel, () => message);
    this.storeFields(block, action.fields, (field) => message[field] ?? "0");
    this.finish(block);
  }

  /** Goes on only if what `generate` wrote did not fail. */
  private checked<T>(block: Block, generate: () => T): T {
    const { result, fallible } = this.code.watching(generate);
    if (fallible) block.open(`if (bad !== 0) { ${this.site.taken} ${this.site.error} } else`);
    return result;
  }

  private require(block: Block, generate: () => string): void {
    const { result, fallible } = this.code.watching(generate);
    const condition = fallible ? block.bind(result) : result;
    if (fallible) block.open(`if (bad !== 0) { ${this.site.taken} ${this.site.error} } else if (${condition})`);
    else if (condition !== "true") block.open(`if (${condition})`);
  }

  private failIf(block: Block, condition: string, message: string): void {
    this.checked(block, () => block.add(`if (${condition}) fail(${errorSite(this.context, () => message)}, 0);`));
  }

  /** Whether there is more to write. */
  private take(block: Block): boolean {
    block.add(this.site.taken);
    if (!this.site.dry) this.site.enter(block);
    return !this.site.dry;
  }

  private values(block: Block, expressions: readonly Expression[]): string[] {
    return this.checked(block, () => expressions.map((expression) => block.bind(this.code.value(expression))));
  }

  private effect(block: Block, action: Action): void {
    const { context, code } = this;
    switch (action.kind) {
      case "assign":
        this.assign(block, action.target, () => code.value(action.value), action.value);
        return;
      case "initialize":
        this.checked(block, () => {
          for (const initializer of action.initializers) initialize(context, block, code, initializer);
        });
        return;
      case "assert": {
        const holds = this.checked(block, () => block.bind(code.condition(action.condition)));
        if (this.site.rejected) block.open(`if (!${holds}) { ${this.site.rejected} } else`);
        else
          block.add(`if (!${holds}) ${flagFailure(context, { kind: "assertion", message: "the assertion is false" })}`);
        return;
      }
      case "print": {
        const fallible = action.values.filter((value) => code.watching(() => code.value(value)).fallible);
        const values = this.values(block, context.options.mode === "step" ? action.values : fallible);
        if (context.options.mode === "step") block.add(`values = [${values.join(", ")}];`);
        return;
      }
      case "run": {
        const values = [`${action.priority}`, ...this.values(block, action.arguments)];
        block.rollBackAtEnd();
        block.add(`${spawnCall(context, action.processType, processCount(context), values)};`);
        block.open(`if (bad !== 0) { ${this.site.error} } else`);
        return;
      }
      case "setPriority":
        this.setPriority(block, action);
        return;
      case "exit": {
        const { slot, stored } = layoutOf(context.layout, this.process);
        clear(block, [slot.counter, ...stored]);
        return;
      }
    }
  }

  private assign(block: Block, target: Reference | undefined, generate: () => string, source?: Expression): void {
    const { element, value } = this.checked(block, () => {
      const index = target ? this.code.element(target) : 0;
      return { element: typeof index === "number" ? index : block.bind(index), value: block.bind(generate()) };
    });
    const field = target && this.code.fieldOf(target.variable);
    if (field) write(this.context, block, field, element, value, source && this.code.analysis.of(source));
  }

  private setPriority(block: Block, action: Of<"setPriority">): void {
    const { context } = this;
    const [pid, value] = this.values(block, [action.pid, action.priority]);
    const isOutOfRange = `${pid} >= 0 && ${pid} < ${processCount(context)} && (${value} < 1 || ${value} > ${MAX_PRIORITY})`;
    if (action.checked) this.failIf(block, isOutOfRange, `a priority must be from 1 to ${MAX_PRIORITY}`);
    for (const process of context.system.processes) {
      const { priority } = layoutOf(context.layout, process);
      if (!priority) continue;
      block.save(wordsOf(priority));
      const change = block.tail();
      change.open(`if (${pid} === ${process.pid} && ${isAlive(context, process)})`);
      change.add(setRawCode(context.program, priority, 0, encode(context, change, priority, value)));
      block.add(change.toString());
    }
  }

  private markCode(event: CoverageEvent): string {
    const { pid, processType } = this.process;
    return pid < 0 ? "" : (this.context.options.coverage?.markCode(processType, this.transition, event) ?? "");
  }

  private reset(block: Block, only?: "local"): void {
    const dead = (this.transition.resets ?? []).filter(({ scope }) => !only || scope === only);
    clear(
      block,
      dead.flatMap((variable) => this.code.fieldOf(variable) ?? []),
    );
  }

  private finish(block: Block): void {
    const { context, process } = this;
    block.add(this.markCode("ran"));
    // A d_step is one step, so all of it sees the previous mover.
    const endsStep = process.pid >= 0 && !process.type.locations[this.transition.target].insideDStep;
    if (context.layout.last && endsStep) write(context, block, context.layout.last, 0, `${process.pid}`);
    this.reset(block);
    this.site.proceed(block);
    block.add(this.site.leave);
  }

  private channel(block: Block, name: Expression): ChannelCode {
    return this.checked(block, () => this.code.channel(name).boundIn(block));
  }

  /** Writes a branch for the channels that pass the test. */
  private branch(
    block: Block,
    channel: ChannelCode,
    test: typeof isBuffered,
    write: (inner: Block, some: ChannelCode) => void,
  ): void {
    const some = channel.narrowed(test);
    if (some.candidates.length === channel.candidates.length) {
      write(block, some);
    } else if (some.candidates.length > 0) {
      const inner = new Block(this.context.program);
      inner.open(`if (${channel.attribute((candidate) => Number(test(candidate)))} !== 0)`);
      write(inner, some);
      block.add(inner.toString());
    }
  }

  private checkArity(block: Block, channel: ChannelCode, given: number, mayBeFewer = false): void {
    const arity = channel.attribute(({ fields }) => fields.length);
    if (arity === `${given}`) return;
    this.checked(block, () => {
      const site = errorSite(this.context, (wanted) => `the channel's messages have ${wanted} fields, not ${given}`);
      block.add(`if (${arity} ${mayBeFewer ? "<" : "!=="} ${given}) fail(${site}, ${arity});`);
    });
  }

  private announce(
    block: Block,
    direction: "send" | "receive",
    channel: ChannelCode,
    message: () => readonly string[],
  ): void {
    const { action } = this.transition;
    if (action.kind !== "receive" || !action.peek) watch(this.context, block, direction, channel, message);
    if (this.context.options.mode !== "step") return;
    block.add(`channel = ${channel.attribute(({ number }) => number)}; values = [${message().join(", ")}];`);
  }

  private send(block: Block, action: Of<"send">): void {
    const channel = this.channel(block, action.channel);
    if (channel.candidates.length === 0) return;
    this.branch(block, channel, isBuffered, (inner, buffered) => {
      inner.open(`if (${buffered.room()} !== 0)`);
      if (!this.take(inner)) return;
      this.checkArity(inner, buffered, action.values.length);
      const message = this.values(inner, action.values);
      const fitting = buffered.narrowed(({ fields }) => fields.length === message.length);
      this.announce(inner, "send", fitting, () => message.map((value, index) => this.asSent(fitting, index, value)));
      fitting.save(inner);
      inner.add(`${fitting.put(message, action.sorted)};`);
      this.finish(inner);
    });
    this.branch(block, channel, isRendezvous, (inner, rendezvous) => this.handOver(inner, rendezvous, action));
  }

  private asSent(channel: ChannelCode, index: number, value: string): string {
    return channel.call(
      `cut${index}`,
      [value],
      ({ fields }, [name]) => `return ${truncated(name, fields[index].type)};`,
    );
  }

  private handOver(block: Block, channel: ChannelCode, action: Of<"send">): void {
    const { context, transition, site } = this;
    if (site.location.insideDStep || transition.dStepEntry !== undefined) {
      this.failIf(block, "true", "a d_step cannot send on a rendezvous channel");
      return;
    }
    this.checkArity(block, channel, action.values.length);
    const message = this.values(block, action.values);
    if (!site.dry) {
      // The receiver's code runs inside this block and emits the successor, so the sender's half comes first.
      setLocation(context, block, this.process, transition.target);
      this.reset(block, "local");
      site.proceedLater(block);
    }
    const fitting = channel.narrowed(({ fields }) => fields.length === message.length);
    const isAccepted = block.bind(`${site.offer(fitting, message)} !== 0`);
    if (context.layout.monitor && !site.dry) {
      const declined = new Block(context.program);
      declined.open(`if (!${isAccepted})`);
      watch(context, declined, "offer", fitting, () => message.map((value, at) => this.asSent(fitting, at, value)));
      declined.add(
        `if (bad !== 0) { ${context.options.mode === "step" ? "partner = 0;" : ""} ${site.taken} ${site.error} }`,
      );
      block.add(declined.toString());
    }
    block.open(`if (${isAccepted})`);
    block.add(site.taken);
    if (!site.dry) block.add(`${this.markCode("ran")}${site.leave}`);
  }

  private receive(block: Block, action: Of<"receive">): void {
    if (this.context.onlyRendezvous && !action.peek) {
      // As in SPIN, it only waits for a sender, even if its channel is not set.
      this.values(block, [action.channel]);
      return;
    }
    const channel = this.channel(block, action.channel);
    if (channel.candidates.length === 0) return;
    if (action.peek) {
      const poll = (inner: Block): void => this.failIf(inner, "true", RENDEZVOUS_POLLED);
      this.branch(block, channel, isRendezvous, poll);
    }
    this.branch(block, channel, isBuffered, (inner, buffered) => {
      inner.open(`if (${buffered.length()} !== 0)`);
      let position = "0";
      if (action.random) {
        position = this.checked(inner, () => inner.bind(buffered.find(this.code.matches(action.fields), true)));
        inner.open(`if (${position} >= 0)`);
      } else {
        this.require(inner, () => buffered.hasValues(this.code.matches(action.fields), "0"));
      }
      if (!this.take(inner)) return;
      this.checkArity(inner, buffered, action.fields.length, action.peek);
      const field = (index: number): string => buffered.field(index, position);
      this.announce(inner, "receive", buffered, () => action.fields.map((_, index) => field(index)));
      this.storeFields(inner, action.fields, field);
      if (!action.peek) {
        buffered.save(inner);
        inner.add(`${buffered.remove(position)};`);
      }
      this.finish(inner);
    });
  }

  private storeFields(block: Block, fields: readonly ReceiveField[], value: (index: number) => string): void {
    fields.forEach((field, index) => {
      if (field.kind === "store") this.assign(block, field.target, () => value(index));
    });
  }
}
