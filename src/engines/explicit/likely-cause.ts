import { grouped } from "../../base/grouped";
import { UNLIMITED, within } from "../../base/limits";
import type { StateCodec } from "../../compile/layout/codec";
import type { SystemSource } from "../../compile/source";
import type { Sample } from "../../machine/search";
import { type Census, qualifiedName, Tally, type VariableFigures } from "../../system/census";
import { once } from "../../system/lazy";

/** A counter or a crowd of processes that is smaller than this explains no large search. */
const TELLING_COUNT = 8;
const MAX_NAMED = 3;

function rangeOf({ min, max, varying = 1 }: VariableFigures): string {
  return `${varying > 1 ? `${grouped(varying)} values, each in ` : ""}${grouped(min)}..${grouped(max)}`;
}

function causesIn({ variables, channels, processes }: Census): string[] {
  const widest = variables.filter(({ bits = 0 }) => bits >= 2).sort((a, b) => (b.bits ?? 0) - (a.bits ?? 0));
  const counters = widest
    .filter(({ onlyGrows, values = 0 }) => onlyGrows && values > 2 * TELLING_COUNT)
    .slice(0, MAX_NAMED);
  const others = widest.filter((variable) => !counters.includes(variable)).slice(0, MAX_NAMED);
  const queues = channels.filter(({ longest }) => longest > 1).sort((a, b) => b.longest - a.longest);
  const crowds = processes.filter(({ instances, initial }) => instances - initial >= TELLING_COUNT);
  const count = processes.reduce((sum, { instances }) => sum + instances, 0);
  const listed = (opening: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`${opening} ${items.slice(0, MAX_NAMED).join(", ")}`] : [];
  return [
    ...counters.map((counter) => `the counter ${qualifiedName(counter)} only grows, so far to ${grouped(counter.max)}`),
    ...crowds.slice(0, MAX_NAMED).map(({ name, instances }) => `processes of ${name} pile up, so far ${instances}`),
    ...listed(
      "the most values are in",
      others.map((variable) => `${qualifiedName(variable)} (${rangeOf(variable)})`),
    ),
    ...listed(
      "the longest queues are in",
      queues.map((queue) => `${qualifiedName(queue)} (${grouped(queue.longest)} of ${grouped(queue.capacity)})`),
    ),
    ...(crowds.length === 0 && count > MAX_NAMED ? [`${count} processes interleave`] : []),
  ];
}

/** Holds on to the sample alone, and so lets the search's memory go. */
export function causeOf(source: SystemSource, codec: StateCodec, sample: Sample): () => string[] {
  return once(() => likelyCause(source, codec, sample));
}

/** Sentences on why a search did not finish. The sample is small, so this may run after a limit has been reached. */
function likelyCause(source: SystemSource, codec: StateCodec, { states, depth }: Sample): string[] {
  const tally = new Tally(source.system.variables);
  const census = within(UNLIMITED, () => {
    for (const state of states) tally.add(codec.decode(state));
    return source.census?.(tally);
  });
  const causes = census ? causesIn(census) : [];
  return [
    ...(causes.length > 0 ? [`Likely cause: ${causes.join("; ")}.`] : []),
    `The search was complete to depth ${grouped(depth)}. 'whorl stats' tells more about the states.`,
  ];
}
