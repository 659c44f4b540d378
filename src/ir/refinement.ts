import type { Expression } from "./expression";
import type { Model } from "./model";

export const REFINEMENT_CHECK = "refinement";

/** What a model is to refine. */
export interface Refinement {
  readonly specification: Model;
  readonly observed: readonly Observed[];
}

/** One value on which the two models must agree. */
export interface Observed {
  readonly name: string;
  /** What a trace calls it. None for the parts of a channel, whose content a trace shows anyway. */
  readonly label?: string;
  readonly specification: Expression;
  readonly implementation: Expression;
  /** The implementation's values that the specification knows by another number. */
  readonly renumbered: ReadonlyMap<number, number>;
  /** The names of the values, in the specification's numbering. */
  readonly valueNames: ReadonlyMap<number, string>;
}

/** Rewrites the implementation's probe values, in place, as the specification would hold them. */
export type Translation = (values: Int32Array) => void;

export function translationOf(observed: readonly Observed[]): Translation {
  const named = [...observed.keys()].filter((index) => observed[index].renumbered.size > 0);
  return (values) => {
    for (const index of named) values[index] = observed[index].renumbered.get(values[index]) ?? values[index];
  };
}
