import fc from "fast-check";
import type { Net } from "../../src/ir/net";

/** From places such as "a=2 b", and transitions such as "t: 2*a ?b !c -> b", with a read and an inhibitor arc. */
export function pnml(places: string, ...transitions: string[]): string {
  const nodes = places.split(" ").map((place) => {
    const [id, tokens = 0] = place.split("=");
    return `<place id="${id}"><initialMarking><text>${tokens}</text></initialMarking></place>`;
  });
  for (const transition of transitions) {
    const [id, ...sides] = transition.split(/:|->/);
    nodes.push(`<transition id="${id}"/>`);
    for (const [side, arcs] of sides.entries()) {
      for (const [, sign, weight = 1, place] of arcs.matchAll(/([!?]?)(?:(\d+)\*)?(\S+)/g)) {
        const type = { "!": "inhibitor", "?": "read" }[sign] ?? "normal";
        const ends = side ? `source="${id}" target="${place}"` : `source="${place}" target="${id}"`;
        nodes.push(`<arc ${ends} type="${type}"><inscription><text>${weight}</text></inscription></arc>`);
      }
    }
  }
  return wrapped(nodes.join("\n"));
}

export const wrapped = (nodes: string, type = "ptnet") => `<pnml><net id="n" type="${type}">\n${nodes}\n</net></pnml>`;

const PLACES = 6;
export const place = fc.nat(PLACES - 1).map((index) => `p${index}`);
const arc = (signs: string[]) => fc.tuple(fc.constantFrom(...signs), place).map((parts) => parts.join(""));
const transition = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(place, place).map((ends) => ends.join(" -> ")) },
  { weight: 2, arbitrary: fc.tuple(place, place, place).map(([a, b, c]) => `${a} -> ${b} ${c}`) },
  { weight: 2, arbitrary: fc.tuple(place, place, place).map(([a, b, c]) => `${a} ${b} -> ${c}`) },
  {
    weight: 3,
    arbitrary: fc
      .tuple(place, arc(["", "?", "!", "!2*", "2*"]), fc.array(arc(["", "", "2*"]), { maxLength: 2 }))
      .map(([first, second, outputs]) => `${first} ${second} -> ${outputs.join(" ")}`),
  },
);

/** Mostly moves, forks and joins, to which reductions apply. Each has the transitions t0 to t2. */
export const randomNet = fc
  .tuple(
    fc.array(fc.constantFrom(0, 0, 0, 1, 2, 3), { minLength: PLACES, maxLength: PLACES }),
    fc.array(transition, { minLength: 3, maxLength: 8 }),
  )
  .map(([tokens, transitions]) =>
    pnml(
      tokens.map((count, index) => `p${index}=${index === 0 ? count + 1 : count}`).join(" "),
      ...transitions.map((arcs, index) => `t${index}: ${arcs}`),
    ),
  );

/** The reachability graph by the definition. Undefined if it is large. */
export function graphOf({ initial, transitions }: Net) {
  const markings = [[...initial]];
  const numbers = new Map([[initial.join(), 0]]);
  const edges: { transition: number; to: number }[][] = [];
  for (const marking of markings) {
    if (markings.length > 300) return undefined;
    edges.push(
      transitions.flatMap((arcs, transition) => {
        if (arcs.some(({ place, needs, below }) => marking[place] < needs || marking[place] >= below)) return [];
        const next = [...marking];
        for (const { place, change } of arcs) next[place] += change;
        if (!numbers.has(next.join())) numbers.set(next.join(), markings.push(next) - 1);
        return { transition, to: numbers.get(next.join()) ?? 0 };
      }),
    );
  }
  return { markings, edges };
}
