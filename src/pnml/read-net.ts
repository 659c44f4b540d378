import { grouped } from "../base/grouped";
import { checkpoint } from "../base/limits";
import { entry } from "../base/memo";
import type { Problems } from "../base/problems";
import type { SourceFile, Span } from "../base/span";
import { type Arc, MAX_TOKENS, type Net } from "../ir/net";
import { findElements, type NetElements } from "./elements";
import { MAX_CASES, withoutPriorities } from "./priorities";
import { childOf, type Element, labelText, readXml } from "./xml";

export interface Node {
  readonly id: string;
  readonly name: string | undefined;
  readonly span: Span;
}

export interface ReadNet {
  readonly net: Net;
  readonly places: readonly Node[];
  readonly transitions: readonly Node[];
  /** For each transition of `net`, the one of the file that it is a case of. Only priorities make several. */
  readonly origins: readonly number[];
}

type Draft = { -readonly [Key in keyof Arc]: Arc[Key] } & { read: number };

const ARC_KINDS: ReadonlyMap<string, "normal" | "inhibitor" | "read"> = new Map([
  ...["", "normal", "regular", "standard"].map((name) => [name, "normal"] as const),
  ...["inhibitor", "inhibit", "tapninhibitor"].map((name) => [name, "inhibitor"] as const),
  ...["read", "test", "biflow"].map((name) => [name, "read"] as const),
]);

class NetReader {
  private readonly elements: NetElements;
  /** PIPE names a colour with every number. Using only one of them is having none. */
  private colour: string | undefined;

  constructor(
    file: SourceFile,
    private readonly problems: Problems,
  ) {
    this.elements = findElements(readXml(file, problems), problems);
  }

  read(): ReadNet {
    const [places, transitions] = [[...this.elements.places.values()], [...this.elements.transitions.values()]];
    const initial = places.map((place) => this.number(place, "initialMarking") ?? this.number(place, "marking") ?? 0);
    // A capacity of 0 is PIPE's way to say that there is none.
    const capacities = places.map((place) => this.number(place, "capacity") || Infinity);
    for (const [place, capacity] of capacities.entries()) {
      if (initial[place] > capacity)
        this.problems.error(places[place], "this place starts with more tokens than its capacity");
    }
    const arcs = this.arcs().map((drafts) =>
      [...drafts.values()].map(({ place, needs, read, below, change }): Arc => {
        const room = change > 0 ? Math.max(0, capacities[place] - change + 1) : Infinity;
        return { place, needs: Math.max(needs, read), below: Math.min(below, room), change };
      }),
    );
    const cases = this.cases(transitions, arcs);
    return {
      net: { initial, transitions: cases.flat(), capacities },
      places: places.map(nodeOf),
      transitions: transitions.map(nodeOf),
      origins: cases.flatMap((some, origin) => some.map(() => origin)),
    };
  }

  /** As in a stochastic net, immediate transitions go before timed ones, whose rates do not change what can happen. */
  private cases(transitions: readonly Element[], arcs: readonly Arc[][]): (readonly Arc[])[][] {
    const priorities = transitions.map((one) => (this.isTimed(one) ? -1 : (this.number(one, "priority") ?? 1)));
    const odd = transitions[priorities.findIndex((priority) => priority !== priorities[0])];
    if (!odd || this.elements.places.size === 0) return arcs.map((one) => [one]);
    const label = childOf(odd, priorities.includes(-1) ? "timed" : "priority") ?? odd;
    const rule = "a transition fires only while none with a higher <priority> is enabled, and <timed> ones come last";
    this.problems.warn(label, `the net has priorities: ${rule}`);
    return (
      withoutPriorities(arcs, priorities) ??
      this.problems.fatal(label, `priorities are supported only as far as they make ${grouped(MAX_CASES)} cases`)
    );
  }

  private isTimed(transition: Element): boolean {
    const label = childOf(transition, "timed");
    const text = label ? labelText(label) : "";
    if (/^(true|1)$/i.test(text)) return true;
    if (label && !/^(false|0|)$/i.test(text))
      this.problems.error(label, `<timed>: '${text.slice(0, 40)}' is neither true nor false`);
    return false;
  }

  /** By transition, and then by place. */
  private arcs(): Map<number, Draft>[] {
    const { elements, problems } = this;
    const [places, transitions] = [elements.places, elements.transitions].map(
      (nodes) => new Map([...nodes.keys()].map((id, index) => [id, index])),
    );
    const drafts = Array.from(transitions, () => new Map<number, Draft>());
    for (const arc of elements.arcs) {
      checkpoint();
      const [source, target] = [this.endOf(arc, "source"), this.endOf(arc, "target")];
      const label = childOf(arc, "type") ?? childOf(arc, "arctype");
      const type = arc.attributes.type ?? (label ? labelText(label) : "");
      const kind = ARC_KINDS.get(type.toLowerCase());
      if (!kind)
        problems.error(
          label ?? arc,
          `arcs of the type '${type}' are not supported, only normal, inhibitor and read arcs`,
        );
      if (!kind || source === undefined || target === undefined) continue;
      if (elements.refined.has(source) || elements.refined.has(target)) continue;
      const isInput = places.has(source);
      const [place, transition] = [places.get(isInput ? source : target), transitions.get(isInput ? target : source)];
      if (place === undefined || transition === undefined) {
        problems.error(arc, `this arc joins two ${isInput ? "places" : "transitions"}`);
        continue;
      }
      const weight = this.number(arc, "inscription") ?? this.number(arc, "weight") ?? 1;
      const draft = entry(drafts[transition], place, () => ({ place, needs: 0, read: 0, below: Infinity, change: 0 }));
      // PIPE writes an inhibitor's weight as 0 when none was given.
      if (kind === "inhibitor") draft.below = Math.min(draft.below, Math.max(1, weight));
      else if (kind === "read") draft.read = Math.max(draft.read, weight);
      else {
        draft.needs += isInput ? weight : 0;
        draft.change += isInput ? -weight : weight;
      }
      if (Math.max(draft.needs, draft.change) > MAX_TOKENS)
        problems.error(arc, `the weights of these parallel arcs add up to more than ${grouped(MAX_TOKENS)}`);
    }
    return drafts;
  }

  /** The id of the node at one end of an arc, past any reference nodes. */
  private endOf(arc: Element, end: "source" | "target"): string | undefined {
    const { places, transitions, references, refined } = this.elements;
    let [user, id] = [arc, arc.attributes[end]];
    for (let hops = 0; id !== undefined; hops++) {
      checkpoint();
      if (places.has(id) || transitions.has(id) || refined.has(id)) return id;
      const reference = references.get(id);
      if (!reference) {
        const known = [...places.keys(), ...transitions.keys()];
        return this.problems.unknown({ text: id, span: user }, `no place or transition has the id '${id}'`, known);
      }
      if (hops > references.size) return this.problems.error(reference, "this reference leads back to itself");
      [user, id] = [reference, reference.attributes.ref];
    }
    return this.problems.error(user, `this <${user.name}> has no ${user === arc ? end : "ref"}`);
  }

  /** The number in a label or an attribute of that name, unless there is none or it is empty. */
  private number(owner: Element, name: string): number | undefined {
    const label = childOf(owner, name);
    const text = label ? labelText(label) : (owner.attributes[name]?.trim() ?? "");
    const refuse = (message: string): undefined => this.problems.error(label ?? owner, `<${name}>: ${message}`);
    if (text === "") return label && childOf(label, "structure") && refuse("colours are not supported");
    let digits = text;
    if (/^(?:[^\d,][^,]*,\s*\d+\s*(?:,|$))+$/.test(text)) {
      const used = [...text.matchAll(/([^,]+),\s*(\d+)/g)].filter(([, , count]) => Number(count) > 0);
      this.colour ??= used[0]?.[1];
      const other = used.find(([, colour]) => colour !== this.colour)?.[1];
      if (other)
        this.problems.fatal(
          label ?? owner,
          `colours are not supported, and this net uses both '${this.colour}' and '${other}'`,
        );
      digits = used[0]?.[2] ?? "0";
    }
    if (!/^\+?\d+$/.test(digits)) return refuse(`'${text.slice(0, 40)}' is not a whole number, 0 or more`);
    return Number(digits) <= MAX_TOKENS ? Number(digits) : refuse(`this is above the limit of ${grouped(MAX_TOKENS)}`);
  }
}

function nodeOf(element: Element): Node {
  const { file, start, end, attributes } = element;
  const label = childOf(element, "name");
  const name = (label ? labelText(label) : attributes.name)?.replace(/\s+/g, " ") || undefined;
  return { id: attributes.id ?? "", name, span: { file, start, end } };
}

/** The result means nothing if `problems` has an error afterwards. */
export function readNet(file: SourceFile, problems: Problems): ReadNet {
  return new NetReader(file, problems).read();
}
