import type { Expression } from "../ir/expression";
import type { Model, ProcessType } from "../ir/model";

export interface SimplifyOptions {
  readonly observed: readonly Expression[];
  readonly claim?: ProcessType;
  readonly reduce: boolean;
}

export function simplify(model: Model, _options: SimplifyOptions): Model {
  return model;
}
