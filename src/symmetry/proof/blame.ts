import type { SourceStep } from "../../system/command";
import type { Comparison, Difference } from "./comparison";
import type { Occurrence } from "./execution";

/** The statement that most likely causes a difference. No verdict depends on it. */
export function blame(comparison: Comparison, { condition, outcome }: Difference): SourceStep | undefined {
  const { diagrams: d, plain, permuted, mapping } = comparison;
  const overlaps = (occurrence: Occurrence): boolean => d.and(occurrence.condition, condition) !== d.false;
  // If both steps go the same way, it is the first assignment whose value does not correspond.
  const twins = permuted.outcomes.filter(
    ({ step, guard }) => step?.transition === outcome?.step?.transition && overlaps({ condition: guard }),
  );
  const wrongSlots = twins.map((twin) =>
    (outcome ? [...comparison.agreements(outcome, twin)] : [])
      .filter(([, agrees]) => overlaps({ condition: d.without(twin.guard, agrees) }))
      .map(([slot]) => mapping.sources.get(slot)?.slot ?? slot),
  );
  const [fewest = []] = wrongSlots.sort((one, other) => one.length - other.length);
  const isOnTheWay = (write: Occurrence): boolean => d.without(condition, write.condition) === d.false;
  const writes = plain.written.filter((write) => fewest.includes(write.slot) && overlaps(write));
  const uneven = [...plain.events].flatMap(([event, { condition: own, step }]) => ({
    condition: d.without(own, permuted.events.get(event)?.condition ?? d.false),
    step,
  }));
  const culprit = writes.find(isOnTheWay) ?? uneven.find(overlaps) ?? writes.at(0) ?? plain.failures.find(overlaps);
  return (culprit ?? outcome)?.step;
}
