import type { Machine } from "../../machine/machine";
import type { StateSequence } from "../../machine/state-sequence";
import { type LossyMemory, LossyTable } from "../../store/lossy-table";
import type { VisitedTable } from "../../store/visited-set";
import type { Job } from "../parallel/round";
import { Lane, type Start, type Visitor } from "./lane";
import type { Stack } from "./stack";

export interface DepthFirstJob {
  readonly kind: "depth-first";
  readonly table: LossyMemory;
  readonly variant: number;
  readonly stacks: readonly Stack[];
}

export function joinDepthFirst({ table, variant, stacks }: DepthFirstJob, machine: Machine): Job {
  return new DepthFirstDriver(machine, new LossyTable(table, machine.code.words, variant), variant, stacks);
}

/**
 * One thread's part in a depth-first search. Its items are stacks, which it takes a step at a time in turn: one stack
 * would wait for memory at every state, and several wait together.
 */
export class DepthFirstDriver implements Job {
  private readonly lanes: Lane[] = [];
  private start: Start | undefined;
  /** Of the successors in the machine. */
  private readonly keys: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly table: VisitedTable,
    private readonly variant: number,
    private readonly stacks: readonly Stack[],
    private readonly visitor?: Visitor,
  ) {
    this.keys = new Int32Array(2 * machine.movers.length);
  }

  perform(_task: number, from: number, to: number): boolean {
    let busy = this.stacks.slice(from, to).map((stack, index) => {
      const lane = this.laneAt(index);
      if (this.stacks.length > 1) lane.forget();
      lane.mount(stack);
      return lane;
    });
    while (busy.length > 0) busy = this.runTogether(busy);
    return true;
  }

  pathOf(stack: Stack): StateSequence {
    return this.laneAt(0).pathOf(stack);
  }

  /** Goes on until some lane's turn is over, and returns the others. */
  private runTogether(lanes: readonly Lane[]): Lane[] {
    const { machine, table, keys, visitor } = this;
    for (;;) {
      let end = 0;
      let served = 0;
      let waiting = 0;
      while (served < lanes.length && end <= machine.batchLimit) end = lanes[served++].advance(end);
      table.lookUp(machine.successors, end, visitor?.mark ?? 0, keys);
      for (let index = 0; index < served; index++) {
        if (!lanes[index].isWaiting) continue;
        lanes[index].listUnseen(keys);
        waiting++;
      }
      if (waiting < served) return lanes.filter((lane, index) => lane.isWaiting || index >= served);
    }
  }

  private laneAt(index: number): Lane {
    const { machine } = this;
    this.start ??= {
      states: machine.successors.slice(0, machine.start() * machine.code.words),
      status: machine.status[0],
    };
    this.lanes[index] ??= new Lane(machine, this.start, this.table, this.variant, this.visitor);
    return this.lanes[index];
  }
}
