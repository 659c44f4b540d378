import { checkpoint } from "../../base/limits";
import type { ControlNode } from "./control-graph";

/** Where a step leads, and whether the process keeps control after it. */
export interface Arrival {
  readonly node: ControlNode;
  readonly atomic: boolean;
}

type MayPass = (jump: ControlNode, next: ControlNode) => boolean;

/** Follows jumps for as long as `mayPass` allows, each of them once. A cycle of jumps keeps one as a step. */
function follower(mayPass: MayPass): (start: ControlNode) => ControlNode {
  const ends = new Map<ControlNode, ControlNode>();
  return (start) => {
    const passed = new Set<ControlNode>();
    let node = start;
    while (node.kind === "jump" && node.next && !ends.has(node) && !passed.has(node) && mayPass(node, node.next)) {
      passed.add(node);
      node = node.next;
    }
    const end = ends.get(node) ?? node;
    for (const jump of passed) ends.set(jump, end);
    return end;
  };
}

/** Folds jumps into the steps before them, stopping where SPIN does so that the same states are stored. */
export class JumpFolding {
  private readonly followFreely = follower((jump) => !jump.pinned);
  /** The jump that leaves an atomic sequence, or leads to its last statement, stays a step. */
  private readonly followInAtomic = follower((jump, next) => !jump.pinned && next.keepsControl);
  private readonly followInDStep = follower((jump) => jump.dStep !== undefined);

  settle(node: ControlNode, keepsControl: boolean): ControlNode {
    return keepsControl ? this.followInAtomic(node) : this.followFreely(node);
  }

  after(step: ControlNode): Arrival {
    checkpoint();
    const { next = step, dStep, keepsControl } = step;
    if (!dStep) return { node: this.settle(next, keepsControl), atomic: keepsControl };
    const node = this.followInDStep(next);
    return node === dStep.exit ? this.after(dStep.entry) : { node, atomic: dStep.entry.keepsControl };
  }
}
