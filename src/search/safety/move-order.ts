import { avalanche } from "../../store/hash";

/** Which of `count` successors a depth-first search tries first; it goes on from there, cyclically. */
export function firstMove(variant: number, depth: number, count: number): number {
  if (variant === 0 || count < 2) return 0;
  return (avalanche((avalanche(variant) + depth) | 0) >>> 1) % count;
}
