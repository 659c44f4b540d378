import { cycleClasses } from "../../ir/claim-classes";
import { mayBlock } from "../../ir/control-flow";
import { mayFail } from "../../ir/inputs";
import type { ProcessInstance } from "../../ir/instance";
import type { Transition } from "../../ir/model";
import { offerAt } from "../../ir/offers";
import { actionExpressions, actionTargets } from "../../ir/traverse";
import {
  assign,
  BLOCKED,
  type Command,
  call,
  END,
  first,
  perform,
  procedure,
  switchCommand,
  take,
  type Update,
  when,
} from "../../system/command";
import { lazyCases } from "../../system/lazy";
import type { Claim } from "../../system/system";
import { constant, fails, joined, read, type Term, unfailing } from "../../system/term";
import { allocate, initialize } from "./creation";
import { type Environment, ExpressionLowering } from "./expressions";
import { lowerOffer } from "./offers";
import { plainEffect } from "./statements";

/** A never claim, or the automaton of a formula. A failed assertion or a run-time error takes it to its end. */
export class ClaimLowering {
  private readonly expressions: ExpressionLowering;
  private readonly at = lazyCases((location) => procedure(() => this.steps(location)));
  private readonly toEnd: Command;

  constructor(
    private readonly environment: Environment,
    private readonly process: ProcessInstance,
    timeout: Term,
  ) {
    this.expressions = new ExpressionLowering(environment, process, timeout);
    this.toEnd = take([this.moveTo(process.type.final)], END);
  }

  claim(stutters: boolean): Claim {
    const { process } = this;
    const { instances, table } = this.environment;
    const { locations, final } = process.type;
    const { mayCycle } = cycleClasses(process.type);
    const location = instances.counterOf(process);
    return {
      step: switchCommand(read(location), (code) => call(this.at(code - 1))),
      ended: table.atLocation(process, (place) => constant(Number(place.location === final))),
      location,
      isAccepting: (code) => locations[code - 1].accept,
      mayCycle: (code) => mayCycle[code - 1],
      stutters,
    };
  }

  /** Gives the claim its first location and values, and ends. */
  creation(): Command {
    const { expressions, process } = this;
    const { locals, start } = process.type;
    const initialized = locals.initializers.reduceRight((later: Command, initializer) => {
      const values = joined(
        "+",
        initializer.values.map((value) => expressions.term(value)),
      );
      return when(fails(values), this.toEnd, perform(initialize(expressions, initializer), later));
    }, END);
    return perform([this.moveTo(start), ...allocate(expressions, locals, process)], initialized);
  }

  private moveTo(location: number): Update {
    const { instances } = this.environment;
    return assign(instances.counterOf(this.process), constant(instances.codeOf(this.process, location)));
  }

  private steps(location: number): Command {
    const here = this.process.type.locations[location];
    const options = lowerOffer(offerAt(here), (transition) => this.option(transition));
    return here.insideDStep && mayBlock(here) ? first([options, this.toEnd]) : options;
  }

  private option({ action, target, atomic }: Transition): Command {
    const { expressions } = this;
    // A claim that blocks inside an atomic sequence drops the run, as it does anywhere else.
    const goesOn = atomic || this.process.type.locations[target].insideDStep;
    const next: Command = goesOn ? { kind: "resume", procedure: this.at(target), otherwise: BLOCKED } : END;
    const finish = (updates: readonly Update[]): Command => take([...updates, this.moveTo(target)], next);
    if (action.kind === "assert") return when(unfailing(expressions.term(action.condition)), finish([]), this.toEnd);
    const command =
      action.kind === "guard"
        ? when(expressions.term(action.condition), finish([]))
        : finish(plainEffect(expressions, action));
    const risks = [
      ...actionExpressions(action)
        .filter(mayFail)
        .map((expression) => expressions.term(expression)),
      ...actionTargets(action).map((reference) => expressions.element(reference)),
    ];
    return when(fails(joined("+", risks)), this.toEnd, command);
  }
}
