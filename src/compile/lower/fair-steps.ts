import { entry } from "../../base/memo";
import type { Obligation } from "../../ir/fair-steps";
import { type ChannelInstance, isRendezvous, type ProcessInstance } from "../../ir/instance";
import type { Transition } from "../../ir/model";
import { assign, type Command, END, perform, type Update, when } from "../../system/command";
import {
  binary,
  conditional,
  constant,
  fails,
  joined,
  not,
  ONE,
  read,
  switchTerm,
  type Term,
  ZERO,
} from "../../system/term";
import type { StateVariable } from "../../system/variable";
import { cut, type Send } from "./channels";
import type { Place } from "./instances";
import type { ModelLowering } from "./model-lowering";

/** A bit for each obligation, which tells of the step that led to the state. */
export interface FairStepRecord {
  readonly obligations: readonly Obligation[];
  readonly taken: StateVariable;
  /** The statement was executable in the middle of an atomic sequence. */
  readonly passed: StateVariable;
}

/**
 * Fairness to statements, as conditions on states. A state records which of the statements the step to it took, and the
 * next step wipes that. So a state has a copy for each different record among the steps that lead to it, and not one for
 * each set of statements.
 */
export class FairStepLowering {
  private readonly byProcess = new Map<ProcessInstance, (readonly [number, Obligation])[]>();

  constructor(
    private readonly lowering: ModelLowering,
    private readonly record: FairStepRecord,
  ) {}

  get wipe(): Update[] {
    const { taken, passed } = this.record;
    return [taken, passed].map((variable) => ({ kind: "fill", variable, first: 0, value: ZERO }));
  }

  /** For each obligation, its request and its response. `timeout` is that of a stored state. */
  conditions(timeout: Term): Term[] {
    const { obligations, taken, passed } = this.record;
    return obligations.flatMap((obligation, index) => {
      const early = this.isExecutable(obligation, false);
      const now = this.lowering.usesTimeout ? conditional(timeout, this.isExecutable(obligation, true), early) : early;
      const wasTaken = read(taken, constant(index));
      return obligation.isStrong
        ? [binary("||", read(passed, constant(index)), now), wasTaken]
        : [ONE, binary("||", wasTaken, not(now))];
    });
  }

  onTaking(process: ProcessInstance, { id }: Transition): Update[] {
    return this.of(process).flatMap(([index, { transitions }]) =>
      transitions.includes(id) ? assign(this.record.taken, ONE, constant(index)) : [],
    );
  }

  /** For a process that comes to the location and keeps control. A statement with no rival there will be taken. */
  onPassing(process: ProcessInstance, location: number, timeout: boolean): Update[] {
    const { passed } = this.record;
    const offered = process.type.locations[location].levels.flat();
    return this.of(process).flatMap(([index, { transitions, isStrong }]) => {
      const own = offered.filter(({ id }) => transitions.includes(id));
      if (!isStrong || own.length === 0 || own.length === offered.length) return [];
      const now = this.begins({ process, location }, transitions, timeout);
      return assign(passed, binary("||", read(passed, constant(index)), now), constant(index));
    });
  }

  private of(process: ProcessInstance): (readonly [number, Obligation])[] {
    return entry(this.byProcess, process, () =>
      [...this.record.obligations.entries()].filter(
        ([, { pid, processType }]) => pid === process.pid && processType === process.processType,
      ),
    );
  }

  private begins({ process, location }: Place, transitions: readonly number[], timeout: boolean): Term {
    return this.lowering
      .processLowering(process, timeout)
      .offers(location, ({ id }, command) => (transitions.includes(id) ? { kind: "enabled", command } : ZERO));
  }

  private isExecutable({ pid, processType, transitions }: Obligation, timeout: boolean): Term {
    const { table } = this.lowering;
    return table.atPlace(pid, (place) => {
      const { process, location } = place;
      if (process.processType !== processType) return ZERO;
      const own = process.type.locations[location].levels.flat().filter(({ id }) => transitions.includes(id));
      if (own.length === 0) return ZERO;
      const receives = own.some(({ action }) => action.kind === "receive");
      return binary(
        "||",
        this.begins(place, transitions, timeout),
        receives ? this.isSentTo(place, transitions, timeout) : ZERO,
      );
    });
  }

  /** Whether another process can make a rendezvous with one of these receives. */
  private isSentTo(receiver: Place, transitions: readonly number[], timeout: boolean): Term {
    const { lowering } = this;
    const { table, instances } = lowering;
    const accepts = (channel: ChannelInstance): Command =>
      when(lowering.processLowering(receiver.process, timeout).accepts(receiver.location, channel, transitions), END);
    return table.sum((pid) =>
      table.atPlace(pid, ({ process, location }) => {
        if (pid === receiver.process.pid) return ZERO;
        const sender = lowering.processLowering(process, timeout);
        const handsOver = (action: Send): Term => {
          const values = action.values.map((value) => sender.expressions.term(value));
          const number = sender.expressions.term(action.channel);
          const isTaken = table.byChannel(number, process, switchTerm, ZERO, (channel): Term => {
            if (!isRendezvous(channel) || channel.fields.length !== values.length) return ZERO;
            const message = values.map((value, field) =>
              assign(instances.temporaries.values, cut(value, channel.fields[field].type), constant(field)),
            );
            return { kind: "enabled", command: perform(message, accepts(channel)) };
          });
          return binary("&&", not(fails(joined("+", [number, ...values]))), isTaken);
        };
        return sender.offers(location, ({ action, dStepEntry }) =>
          action.kind === "send" && dStepEntry === undefined ? handsOver(action) : ZERO,
        );
      }),
    );
  }
}
