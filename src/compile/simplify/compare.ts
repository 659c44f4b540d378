import { keyOf } from "../../ir/key";
import type { Model, Transition } from "../../ir/model";

function agreeOn(first: Model, second: Model, aspect: (transition: Transition) => string): boolean {
  return first.processTypes.every(({ transitions }, type) =>
    transitions.every((own, id) => {
      const other = second.processTypes[type].transitions[id];
      return own === other || aspect(own) === aspect(other);
    }),
  );
}

const sent = ({ action }: Transition): string => (action.kind === "send" ? action.values.map(keyOf).join() : "");
const reset = ({ resets = [] }: Transition): string => resets.map(({ id }) => id).join();

/** For two simplifications of one model: whether the first has every cell that the second has, with the same values. */
export function hasCellsOf(first: Model, second: Model): boolean {
  const dropped = [...(first.unstored ?? [])].filter(([, storage]) => storage === "dropped");
  return dropped.every(([variable]) => second.unstored?.get(variable) === "dropped") && agreeOn(first, second, sent);
}

/** For two simplifications of one model. */
export function areSimplifiedAlike(first: Model, second: Model): boolean {
  return (
    first.unstored?.size === second.unstored?.size &&
    [...(first.unstored ?? [])].every(([variable, storage]) => second.unstored?.get(variable) === storage) &&
    agreeOn(first, second, (transition) => `${sent(transition)} ${reset(transition)}`)
  );
}
