import type { Span } from "../../base/span";
import type { Action } from "../../ir/model";

/**
 * A point in a body. Which points are locations is decided afterwards, when it is known where jumps
 * lead and which labels are named from outside.
 */
export interface ControlNode {
  /**
   * - step: runs `action`, then goes to `next`.
   * - jump: a goto, a break or the end of a construct. It is a step only where it cannot be folded.
   * - branch: an if, a do or an opening brace. It offers what its `options` offer.
   * - final: the closing brace of the body.
   */
  readonly kind: "step" | "jump" | "branch" | "final";
  readonly span: Span;
  readonly text: string;
  readonly action?: Action;
  readonly isElse?: boolean;
  readonly options: ControlNode[];
  readonly labels: string[];
  /** The d_step that the node is inside. */
  readonly dStep?: DStep;
  /** The innermost `unless` that can interrupt here. */
  readonly escape?: Escape;
  /** Anywhere inside an atomic sequence. */
  readonly insideAtomic: boolean;
  /** Inside an atomic sequence, and not the point that leaves it. */
  keepsControl: boolean;
  /** A jump that must stay visible, because of its label. */
  pinned: boolean;
  next?: ControlNode;
}

export interface DStep {
  /** Stands for the whole sequence among the statements around it: its `next` is what follows. */
  readonly entry: ControlNode;
  /** What the last statement leads to. Never a location. */
  readonly exit: ControlNode;
}

export interface Escape {
  /** A jump to the escape's first statement. */
  readonly entry: ControlNode;
  readonly outer?: Escape;
}

export interface ControlGraph {
  /** In text order. */
  readonly nodes: readonly ControlNode[];
  readonly start: ControlNode;
  readonly final: ControlNode;
}

export const MARKS = ["end", "accept", "progress"] as const;
export type Mark = (typeof MARKS)[number];

export function markOf(label: string): Mark | undefined {
  return MARKS.find((mark) => label.startsWith(mark));
}
