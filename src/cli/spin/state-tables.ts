import { statementPosition } from "../../base/span";
import type { Model } from "../../ir/model";
import { processName } from "./state-lines";

/** What `pan -d` prints: each transition of each automaton, with Whorl's numbers in SPIN's layout. */
export function stateTableLines({ processTypes, properties }: Model): string[] {
  const claims = properties.flatMap((property) => (property.kind === "never" ? [property.claim] : []));
  const padded = (number: number): string => String(number).padStart(3);
  return [...processTypes, ...claims].flatMap((type) => [
    type.name === "init" ? "init" : `${claims.includes(type) ? "claim" : "proctype"} ${processName(type)}`,
    ...type.locations.flatMap(({ levels, accept, validEnd, progress }, at) =>
      levels.flat().map(({ id, action, target, atomic, dStepEntry, span, text }) => {
        const { file, line } = statementPosition(span);
        const isExit = action.kind === "exit";
        const kind = dStepEntry === undefined ? (atomic ? "A" : "-") : "D";
        const marks = `${kind}${accept ? "a" : "-"}${validEnd ? "e" : "-"}${progress ? "p" : "-"}G`;
        const step = `state ${padded(at + 1)} -(tr ${padded(id + 1)})-> state ${padded(isExit ? 0 : target + 1)}`;
        return `\t${step}  [id ${padded(id)} tp   2] [${marks}] ${file}:${line} => ${isExit ? "-end-" : text}`;
      }),
    ),
  ]);
}
