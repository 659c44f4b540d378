import { mayBlock } from "../../ir/control-flow";
import { type ChannelInstance, isRendezvous, type ProcessInstance } from "../../ir/instance";
import { mayBe } from "../../ir/intervals";
import type { Location, Transition } from "../../ir/model";
import type { AmpleRule } from "../../por/plan";
import { layoutOf, type ProcessLayout } from "../layout/layout";
import { ChannelCode, selectorOf } from "./channels";
import { type Context, errorSite } from "./context";
import { ExpressionCode } from "./expressions";
import { literal, truncated } from "./fields";
import { Block, numberedNames } from "./program";
import { placeSwitch, setLocation } from "./slots";
import { neverPasses, StepCode, type StepSite } from "./step";
import { IF_WANTED, LEAVE_IF_KEPT } from "./wanted";

/** Statements written into one function before the rest goes into another: V8 does not optimise huge ones. */
const MAX_INLINED = 32;

/** How a location's transitions are tried. */
interface Offer {
  /** Only find out whether any is executable. */
  readonly dry: boolean;
  /** Try the receives against this rendezvous message, in place of the process's own steps. */
  readonly rendezvous?: { readonly channel: ChannelCode; readonly message: readonly string[] };
}

/**
 * Writes a process as one function for each location. A function tries the transitions there, emits a successor
 * for each, leaves `S` as it was, and returns 1 if any was executable.
 */
export class ProcessCode {
  readonly expressions: ExpressionCode;
  private readonly layout: ProcessLayout;
  private readonly isClaim: boolean;
  /** Report each statement, rather than running on to the next stored state. */
  private readonly stepwise: boolean;
  /** The locations that do not lie behind guards which this process can never pass. */
  private readonly reachable: Set<number>;
  private listenedTo: Set<ChannelInstance> | undefined;
  private inlined = 0;

  constructor(
    private readonly context: Context,
    readonly process: ProcessInstance,
    private readonly everyProcess: ReadonlyMap<ProcessInstance, ProcessCode>,
  ) {
    this.expressions = new ExpressionCode(context, process);
    this.layout = layoutOf(context.layout, process);
    this.isClaim = context.layout.claims.includes(process);
    this.stepwise = context.options.mode === "step" && !this.isClaim;
    this.reachable = new Set([process.type.start]);
    for (const at of this.reachable) {
      for (const step of process.type.locations[at].levels.flat()) {
        if (!neverPasses(this.expressions, step)) this.reachable.add(step.target);
      }
    }
  }

  /** The name of the function for a location. */
  at(location: number, dry = false): string {
    return this.define(`${dry ? "can" : "at"}${location}`, [], (block) => this.offer(block, location, { dry }));
  }

  /** Whether the process is never there, or can only wait for a rendezvous, which its sender's turn takes care of. */
  isPassive(location: number): boolean {
    if (!this.reachable.has(location)) return true;
    const { provided, locations } = this.process.type;
    const waits = ({ action }: Transition): boolean => {
      if (action.kind !== "receive" || action.peek) return false;
      const { result, fallible } = this.expressions.watching(() => this.expressions.channel(action.channel));
      return !fallible && result.candidates.every(isRendezvous);
    };
    return !provided && locations[location].levels.flat().every(waits);
  }

  /** The rule that the search may use at a location, and code for its condition. */
  ample(location: number): { rule: AmpleRule; condition: string } | undefined {
    const { options, layout } = this.context;
    const rule = options.plan?.get(this.process.key)?.get(location);
    if (!rule || (rule.cutsCycle && layout.claimSlot)) return undefined;
    const { result, fallible } = this.expressions.watching(() => this.expressions.condition(rule.condition));
    if (result === "false") return undefined;
    return { rule, condition: fallible ? `unfailing(${result})` : result };
  }

  /** Code for the condition under which steps are merged through a location, if they ever are. */
  mergeCondition(location: number): string | undefined {
    const ample = this.ample(location);
    return ample?.rule.cutsCycle ? undefined : ample?.condition;
  }

  /** `write` returns the name of the function's result. */
  private define(name: string, parameters: readonly string[], write: (block: Block) => string): string {
    return this.context.program.define(`${this.process.key}_${name}`, parameters, () => {
      this.inlined = 0;
      const block = new Block(this.context.program);
      const result = write(block);
      return `${block}\nreturn ${result};`;
    });
  }

  /** Adds code that tries a location's transitions; the variable that it names then says if any was executable. */
  private offer(block: Block, at: number, how: Offer): string {
    const { program } = this.context;
    const location = this.process.type.locations[at];
    const executable = program.freshName();
    block.add(`let ${executable} = 0;`);
    const gated = block.tail();
    if (!location.insideDStep) this.gate(gated, location, executable, how);
    const offered = how.rendezvous?.channel.candidates[0];
    const levels = location.levels.map((level) =>
      level.filter((step) => (offered ? this.mayReceive(step, offered) : !this.isIdle(step))),
    );
    const alone = levels.flat().length === 1;
    levels.forEach((level, depth) => {
      const entries = new Map<number, string>();
      const lines = level.map((transition, index) => {
        const { dStepEntry, isElse } = transition;
        const inner = alone || location.insideDStep ? gated.tail() : new Block(program);
        let taken = `${executable} = 1;`;
        if (index > 0 && (isElse || location.insideDStep || how.dry)) inner.open(`if (${executable} === 0)`);
        if (
          dStepEntry !== undefined &&
          level.some((other) => other !== transition && other.dStepEntry === dStepEntry)
        ) {
          const entered = entries.get(dStepEntry) ?? program.freshName();
          if (!entries.has(dStepEntry)) gated.add(`let ${entered} = 0;`);
          entries.set(dStepEntry, entered);
          inner.open(`if (${entered} === 0)`);
          taken += ` ${entered} = 1;`;
        }
        this.step(inner, transition, location, taken, how);
        return `{\n${inner}\n}`;
      });
      if (lines.length > 0)
        gated.add(depth > 0 ? `if (${executable} === 0) {\n${lines.join("\n")}\n}` : lines.join("\n"));
    });
    block.add(gated.toString());
    return executable;
  }

  /** Whether the transition can neither be taken nor fail. */
  private isIdle(step: Transition): boolean {
    const { expressions } = this;
    const { action } = step;
    if (action.kind !== "guard" || !neverPasses(expressions, step)) return false;
    return !expressions.watching(() => expressions.condition(action.condition)).fallible;
  }

  private listensOn(channel: ChannelInstance): boolean {
    this.listenedTo ??= new Set(
      this.process.type.transitions.flatMap(({ action }) =>
        action.kind === "receive" ? this.expressions.analysis.channels(action.channel) : [],
      ),
    );
    return this.listenedTo.has(channel);
  }

  private mayReceive({ action }: Transition, { number }: ChannelInstance): boolean {
    return action.kind === "receive" && mayBe(this.expressions.analysis.of(action.channel), number);
  }

  /** What must hold for any step from the location: the `provided` clause, and that nobody more urgent can move. */
  private gate(block: Block, location: Location, executable: string, how: Offer): void {
    const { context, process, expressions } = this;
    const { provided, deterministic } = process.type;
    const [first] = location.levels.flat();
    if (!first) return;
    const error = `${executable} = 1; ${this.noteActor(first, how)} ${this.errorCode(how)}`;
    if (provided) {
      const { result, fallible } = expressions.watching(() => block.bind(expressions.condition(provided)));
      block.open(`${fallible ? `if (bad !== 0) { ${error} } else ` : ""}if (${result})`);
    }
    if (how.dry || how.rendezvous || this.isClaim) return;
    if (context.system.model.usesPriorities) block.open(`if (!outranked(${process.pid}))`);
    if (deterministic) {
      const site = errorSite(context, () => "a D_proctype has more than one executable step");
      block.open(`if (${this.choiceCount(location)} > 1) { fail(${site}, 0); ${error} } else`);
    }
  }

  /** A call that counts the executable options of the main sequence. */
  private choiceCount(location: Location): string {
    const name = this.define(`choices${this.process.type.locations.indexOf(location)}`, [], (block) => {
      block.add("const options = new Set();");
      for (const transition of location.levels.at(-1) ?? []) {
        if (transition.isElse) continue;
        const inner = new Block(this.context.program);
        const option = transition.dStepEntry === undefined ? transition.id : -1 - transition.dStepEntry;
        this.step(inner, transition, location, `options.add(${literal(option)});`, { dry: true });
        block.add(`{\n${inner}\n}`);
      }
      return "options.size";
    });
    return `${name}()`;
  }

  private noteActor(transition: Transition, how: Offer): string {
    if (!this.stepwise || how.dry) return "";
    const actor = this.context.actors.of({ process: this.process, transition }, `${this.process.key} ${transition.id}`);
    return `${how.rendezvous ? "partner" : "partner = 0; actor"} = ${actor};`;
  }

  private errorCode({ dry }: Offer): string {
    if (dry) return "bad = 0;";
    return this.isClaim ? `bad = 0; ${this.endClaim()}` : "error();";
  }

  private endClaim(): string {
    const name = this.define("end", [], (block) => {
      this.release(block, this.process.type.final);
      return "1";
    });
    return `${name}();`;
  }

  private step(block: Block, transition: Transition, location: Location, taken: string, how: Offer): void {
    this.inlined++;
    block.add(this.noteActor(transition, how));
    const site: StepSite = {
      location,
      dry: how.dry,
      taken,
      error: this.errorCode(how),
      rejected: this.isClaim ? this.endClaim() : undefined,
      enter: (inner) => this.stepwise && inner.open(IF_WANTED),
      leave: this.stepwise ? LEAVE_IF_KEPT : "",
      proceed: (inner) => this.proceed(inner, transition),
      proceedLater: (inner) => this.mergeLater(inner, transition.target),
      offer: (channel, message) => this.offerMessage(channel, message, how.dry),
    };
    const code = new StepCode(this.context, this.process, this.expressions, transition, site);
    if (how.rendezvous) code.accept(block, how.rendezvous.channel, how.rendezvous.message);
    else code.write(block);
  }

  private offerMessage(channel: ChannelCode, message: readonly string[], dry: boolean): string {
    return channel.call(
      dry ? "wanted" : "offer",
      [`${this.process.pid}`, ...message],
      (instance, [sender, ...values]) => {
        const cuts = values.map((value, index) => `${value} = ${truncated(value, instance.fields[index].type)};`);
        const receivers = this.context.layout.slots.map((slot, pid) => {
          // Most processes never listen on most channels, and there can be thousands of places to ask.
          if (!this.context.system.slots[pid].some((other) => this.everyProcess.get(other)?.listensOn(instance)))
            return "";
          const cases = placeSwitch(this.context, slot, ({ process, location }) => {
            const receiver = this.everyProcess.get(process)?.receiver(location, instance, dry);
            return receiver && `taken |= ${receiver}(${values.join(", ")});`;
          });
          return cases && `if (${sender} !== ${pid}) ${cases}`;
        });
        return [...cuts, "let taken = 0;", ...receivers.filter(Boolean).reverse(), "return taken;"].join("\n");
      },
    );
  }

  /** The name of the function that takes a rendezvous message at a location, if any receive there might. */
  private receiver(at: number, instance: ChannelInstance, dry: boolean): string | undefined {
    // Channels that share a number never exist together.
    const isRival = this.process.channels.some((own) => own.number === instance.number && own !== instance);
    if (isRival || !this.reachable.has(at)) return undefined;
    const { levels, insideDStep } = this.process.type.locations[at];
    if (insideDStep || !levels.some((level) => level.some((step) => this.mayReceive(step, instance)))) return undefined;
    const selector = selectorOf(this.context, instance);
    const message = numberedNames("m", instance.fields.length);
    const how = { dry, rendezvous: { channel: new ChannelCode(this.context, [instance], `${selector}`), message } };
    return this.define(`${dry ? "wants" : "takes"}${at}_c${selector}`, message, (block) => this.offer(block, at, how));
  }

  /** Ends a step: the state is stored, or the process goes on. */
  private proceed(block: Block, { action, target, atomic }: Transition): void {
    if (action.kind === "exit") {
      block.add("emit();");
      return;
    }
    const { insideDStep } = this.process.type.locations[target];
    const merges = atomic || insideDStep ? undefined : this.mergeCondition(target);
    if (!atomic && !insideDStep && !merges) {
      this.release(block, target);
      return;
    }
    const storable = this.layout.flow.storable.has(target);
    if (storable) setLocation(this.context, block, this.process, target);
    if (!insideDStep) this.endTimeout(block);
    if (merges) this.merge(block, target, merges);
    else if (this.stepwise) block.add(`pause(${this.continuation(target, false)});`);
    else if (this.canInline(target)) this.goOn(block, target);
    else this.callContinuation(block, target);
  }

  private endTimeout(block: Block): void {
    if (!this.context.usesTimeout || this.isClaim) return;
    block.atEnd(`timeout = ${block.bind("timeout")};`);
    block.add("timeout = 0;");
  }

  /** Has `emit` merge the sender's next steps too. Only the latest sender is sure to be where its send left it. */
  private mergeLater(block: Block, target: number): void {
    if (this.stepwise || !this.context.options.plan) return;
    const condition = this.mergeCondition(target);
    let number = 0;
    if (condition) {
      const code = this.define(`after${target}`, [], (inner) => {
        this.endTimeout(inner);
        this.merge(inner, target, condition);
        return "1";
      });
      number = this.context.continuations.of({ process: this.process, location: target, merged: true, code }, code);
    }
    block.atEnd(`lastSender = ${block.bind("lastSender")};`);
    block.add(`lastSender = ${number};`);
  }

  private canInline(target: number): boolean {
    const { arrivals, storable } = this.layout.flow;
    return arrivals[target] === 1 && !storable.has(target) && this.inlined < MAX_INLINED;
  }

  private release(block: Block, target: number): void {
    setLocation(this.context, block, this.process, target);
    block.add(this.isClaim ? "store();" : "emit();");
  }

  /** `fuel` bounds the recursion: a sequence that outlasts it is set aside and resumed from a flat loop. */
  private callContinuation(block: Block, target: number): void {
    const number = this.continuation(target, false);
    const { code } = this.context.continuations.at(number);
    if (this.isClaim) block.add(`if (--claimFuel < 0) claimLoops.defer(${number}); else ${code}();`);
    else block.add(`if (--fuel < 0) defer(${number}); else ${code}();`);
  }

  private continuation(location: number, merged: boolean): number {
    const { process } = this;
    const code = merged ? this.at(location) : this.define(`from${location}`, [], (block) => this.goOn(block, location));
    return this.context.continuations.of({ process, location, merged, code }, `${process.key} ${location} ${merged}`);
  }

  /** Goes on inside an atomic sequence or d_step. The counter is already set, if the location can be stored. */
  private goOn(block: Block, at: number): string {
    const location = this.process.type.locations[at];
    const storable = this.layout.flow.storable.has(at);
    const [first, ...others] = location.levels.flat();
    const how = { dry: false };
    if (!storable && others.length === 0 && !mayBlock(location)) {
      this.step(block, first, location, "", how);
      return "1";
    }
    const executable = storable ? block.bind(`${this.at(at)}()`) : this.offer(block, at, how);
    if (location.insideDStep) {
      const site = errorSite(this.context, () => "the d_step blocks after its first statement");
      block.add(`if (${executable} === 0) { fail(${site}, 0); ${this.noteActor(first, how)} ${this.errorCode(how)} }`);
      return "1";
    }
    // A claim that blocks inside an atomic sequence drops the run, as it does anywhere else.
    if (storable && !this.stepwise && !this.isClaim) block.add(`if (${executable} === 0) emit();`);
    return executable;
  }

  /** Runs the ample steps of the location just reached without storing it, or stores it if they lead nowhere. */
  private merge(block: Block, target: number, condition: string): void {
    if (this.stepwise) {
      block.add(`if (${condition}) pause(${this.continuation(target, true)}); else emit();`);
      return;
    }
    const { locations } = this.process.type;
    const simple = locations[target].levels.flat().every(({ action, atomic, target: next }) => {
      return action.kind !== "send" && !atomic && !locations[next].insideDStep;
    });
    const before = block.bind("emitted");
    if (simple) {
      block.add(`if (${condition} && --fuel >= 0) ${this.at(target)}();\nif (emitted === ${before}) emit();`);
      return;
    }
    // Nothing is set aside under a merge, or an endless loop would be blamed on the wrong state.
    const outer = block.bind("merging");
    block.add(`merging = 1;\nif (${condition} && --fuel >= 0) ${this.at(target)}();`);
    block.add(`if (emitted === ${before} || merging === 2) emit();\nmerging = ${outer};`);
  }
}
