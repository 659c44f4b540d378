import type { Fields } from "../../machine/fields";
import type { Machine, MachineCode } from "../../machine/machine";
import { avalanche } from "../../store/hash";
import type { HashBits } from "../../store/hash-bits";

/** A hash of the fact that a field has a value. Planners call such a fact an atom. */
export function atomOf(field: number, value: number): number {
  return avalanche((value + Math.imul(field + 1, 0x9e3779b1)) | 0);
}

/** The machine as one hunter sees it. It counts what the hunter costs, and what it discovers. */
export class MeteredMachine implements Machine {
  readonly code: MachineCode;
  readonly successors: Int32Array;
  readonly movers: Uint8Array;
  readonly batchLimit: number;
  readonly status: Int32Array;
  readonly enabled: Int32Array;
  /** Transitions, or what takes as long. A hunter adds what it does besides. */
  work = 0;
  /** The atoms that it met before any other hunter did. */
  discoveries = 0;
  private readonly latest: Int32Array;

  constructor(
    private readonly machine: Machine,
    readonly fields: Fields,
    private readonly atoms: HashBits,
  ) {
    this.code = machine.code;
    this.successors = machine.successors;
    this.movers = machine.movers;
    this.batchLimit = machine.batchLimit;
    this.status = machine.status;
    this.enabled = machine.enabled;
    this.latest = new Int32Array(machine.code.words);
  }

  start(): number {
    return this.machine.start();
  }

  expand(states: Int32Array, offset: number, first: number): number {
    this.noteAtoms(states, offset);
    const end = this.machine.expand(states, offset, first);
    this.work += 1 + end - first;
    return end;
  }

  expandFully(states: Int32Array, offset: number, first: number): number {
    const end = this.machine.expandFully(states, offset, first);
    this.work += 1 + end - first;
    return end;
  }

  classify(states: Int32Array, offset: number): number {
    return this.machine.classify(states, offset);
  }

  probe(states: Int32Array, offset: number): Int32Array {
    return this.machine.probe(states, offset);
  }

  private noteAtoms(states: Int32Array, offset: number): void {
    const { latest, atoms } = this;
    const { byBit, masks } = this.fields;
    for (let word = 0; word < latest.length; word++) {
      const value = states[offset + word];
      for (let rest = value ^ latest[word]; rest !== 0; ) {
        const field = byBit[32 * word + 31 - Math.clz32(rest)];
        if (atoms.add(atomOf(field, value & masks[field]))) this.discoveries++;
        rest &= ~masks[field];
      }
      latest[word] = value;
    }
  }
}
