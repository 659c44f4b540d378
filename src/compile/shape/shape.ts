import type { Shape as Assumed } from "../../ir/instance";

export type { ProcessKey } from "../../ir/instance";
export type { Domain } from "../../ir/intervals";
export type Shape = Assumed;
export interface ExpansionRoom {
  readonly maxFanOut: number;
  readonly maxLoopStates: number;
}
