import { entry } from "../../base/memo";
import type { ChannelInstance, ProcessInstance } from "../../ir/instance";
import { MAX_CHANNELS, MAX_PROCESSES } from "../../ir/model";
import { growingList, type List, lazyCases } from "../../system/lazy";
import {
  binary,
  conditional,
  constant,
  equals,
  joined,
  ONE,
  read,
  switchTerm,
  type Term,
  ZERO,
} from "../../system/term";
import type { Instances, Place } from "./instances";

/** Makes a switch over terms or over commands. */
export type Switch<Branch> = (on: Term, cases: (value: number) => Branch) => Branch;

/** Terms that ask which processes and channels exist, and where the processes are. */
export class ProcessTable {
  readonly processCount: Term;
  readonly channelCount: Term;
  private readonly owners = new Map<number, Term>();
  private readonly ownerList: ProcessInstance[] = [];
  private readonly ownerNumbers = new Map<ProcessInstance, number>();

  constructor(private readonly instances: Instances) {
    // Pids are in use without a gap. Asking only for the youngest tells a symbolic execution that those above are free.
    this.processCount = { kind: "any", terms: this.forEachPid((pid) => this.atPlace(pid, () => constant(pid + 1))) };
    const local = this.sum((pid) => this.atPlace(pid, ({ process }) => constant(process.channels.length)));
    this.channelCount = binary("+", constant(instances.bare.globals.channels.length), local);
  }

  /** An item for each pid, youngest first, which is the order in which SPIN tries them. */
  forEachPid<Item>(create: (pid: number) => Item): List<Item> {
    return growingList(() => this.instances.pidCount, create);
  }

  /** Each term must be 0 while its pid is free. */
  sum(term: (pid: number) => Term): Term {
    return { kind: "sum", terms: this.forEachPid(term) };
  }

  byPlace<Branch>(pid: number, select: Switch<Branch>, free: Branch, branch: (place: Place) => Branch): Branch {
    return select(read(this.instances.counterAt(pid)), (code) => {
      const place = this.instances.placeOf(pid, code);
      return place ? branch(place) : free;
    });
  }

  /** 0 if the pid is free. */
  atPlace(pid: number, term: (place: Place) => Term): Term {
    return this.byPlace(pid, switchTerm, ZERO, term);
  }

  /** For the claim or the trace block; 0 if that has lost track. */
  atLocation(observer: ProcessInstance | undefined, term: (place: Place) => Term): Term {
    if (!observer) return ZERO;
    return switchTerm(read(this.instances.counterOf(observer)), (code) =>
      code === 0 ? ZERO : term({ process: observer, location: code - 1 }),
    );
  }

  isTaken(pid: number): Term {
    return pid < MAX_PROCESSES ? this.atPlace(pid, () => ONE) : ZERO;
  }

  /** Asks about the process with a computed pid; 0 if there is none. */
  withPid(pid: Term, term: (pid: number) => Term): Term {
    if (pid.kind === "constant") return pid.value >= 0 && pid.value < MAX_PROCESSES ? term(pid.value) : ZERO;
    return this.sum((candidate) => conditional(equals(pid, candidate), term(candidate), ZERO));
  }

  /** Asks the live process of the type that has the lowest pid; 0 if there is none. */
  firstOfType(processType: number, term: (place: Place) => Term): Term {
    const isOfType = lazyCases((pid) =>
      this.atPlace(pid, ({ process }) => constant(Number(process.processType === processType))),
    );
    return this.sum((pid) => {
      const own = this.atPlace(pid, (place) => (place.process.processType === processType ? term(place) : ZERO));
      return conditional(
        joined(
          "||",
          Array.from({ length: pid }, (_, lower) => isOfType(lower)),
        ),
        ZERO,
        own,
      );
    });
  }

  /** Selects the branch for the live channel with this number. The channels of `user` are known to be alive. */
  byChannel<Branch>(
    number: Term,
    user: ProcessInstance | undefined,
    select: Switch<Branch>,
    missing: Branch,
    branch: (channel: ChannelInstance) => Branch,
  ): Branch {
    const { globals } = this.instances.bare;
    const among = (
      { channels }: { readonly channels: readonly ChannelInstance[] },
      value: number,
    ): ChannelInstance | undefined => (channels.length > 0 ? channels[value - channels[0].number] : undefined);
    return select(number, (value) => {
      const certain = among(globals, value) ?? (user && among(user, value));
      if (certain) return branch(certain);
      if (value <= 0 || value > MAX_CHANNELS) return missing;
      return select(this.ownerOf(value), (owner) => {
        const channel = owner === 0 ? undefined : among(this.ownerList[owner - 1], value);
        return channel ? branch(channel) : missing;
      });
    });
  }

  /** One more than the index in `ownerList` of the live process that owns the channel; 0 if none does. */
  private ownerOf(number: number): Term {
    const numberOf = (process: ProcessInstance): number =>
      entry(this.ownerNumbers, process, () => this.ownerList.push(process));
    const owns = ({ channelBase, channels }: ProcessInstance): boolean =>
      number > channelBase && number <= channelBase + channels.length;
    const ask = (pid: number): Term =>
      this.atPlace(pid, ({ process }) => (owns(process) ? constant(numberOf(process)) : ZERO));
    // Channels are handed down, so the owner is soonest found from the oldest process on.
    return entry(this.owners, number, () => ({
      kind: "any",
      terms: growingList(() => this.instances.pidCount, ask, true),
    }));
  }
}
