import type { Expression } from "../ir/expression";
import type { Model, ProcessType } from "../ir/model";
import type { System } from "../shape/system";
import type { AmplePlan } from "./plan";

export interface ReductionOptions {
  readonly observed: readonly Expression[];
  readonly fair: boolean;
}

export function planAmpleSets(_system: System, _options: ReductionOptions & { readonly hasClaim: boolean }): AmplePlan {
  return new Map();
}

export function reductionObstacle(_model: Model, _options: ReductionOptions): string | undefined {
  return undefined;
}

export function isStutterInvariantClaim(_claim: ProcessType): boolean {
  return false;
}
