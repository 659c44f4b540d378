/** Finds the nodes and arcs of a PNML document (ISO/IEC 15909-2), and what in it is no part of a place/transition net. */

import type { Problems } from "../base/problems";
import { childOf, type Element, labelText } from "./xml";

export interface NetElements {
  /** By id. */
  readonly places: Map<string, Element>;
  readonly transitions: Map<string, Element>;
  readonly references: Map<string, Element>;
  readonly arcs: Element[];
  /** The ids of transitions that a WoPeD subprocess stands in for. */
  readonly refined: Set<string>;
}

const COLOURS = "colours are not supported; unfold the net to a place/transition net";
const TIME = "time is not supported";

/** By the name of an element or an attribute. */
const UNSUPPORTED: ReadonlyMap<string, string> = new Map([
  ...["declaration", "hlinitialMarking", "hlinscription", "condition", "sort"].map((name) => [name, COLOURS] as const),
  ...["delay", "interval", "invariant", "time", "duration", "transportArc"].map((name) => [name, TIME] as const),
  ["inputArc", TIME],
  ["guard", "guards on data are not supported"],
]);

/** The labels that are read, and those that are known to say nothing about behaviour. */
const LABELS: Readonly<Record<string, readonly string[]>> = {
  place: ["initialMarking", "marking", "capacity", "label", "isStatic"],
  transition: ["priority", "timed", "rate", "infiniteServer", "orientation", "label"],
  arc: ["inscription", "type", "arctype", "tagged"],
  net: ["token", "tokenclass", "labels", "note", "stategroup", "definition", "finalmarkings"],
};
const COMMON_LABELS = ["name", "toolspecific", "description"];

/** The labels whose absence has a meaning too, so that one which cannot be read must not pass for empty. */
const VALUED = ["initialMarking", "marking", "capacity", "priority", "timed", "inscription", "type", "arctype"];

/** An element in the label that says something. A `structure` is refused where it is read. */
function contentOf({ children }: Element): Element | undefined {
  return children
    .filter(({ name }) => name !== "toolspecific" && name !== "structure")
    .flatMap((child) => (labelText(child) === "" ? (contentOf(child) ?? []) : child))
    .at(0);
}

function checkLabel(label: Element, owner: string, problems: Problems): void {
  const { name } = label;
  const refusal = owner === "place" && name === "type" && childOf(label, "structure") ? COLOURS : UNSUPPORTED.get(name);
  if (refusal) problems.error(label, `<${name}>: ${refusal}`);
  else if ("source" in label.attributes) problems.error(label, `<${name}> is no kind of arc that is supported`);
  else if (!COMMON_LABELS.includes(name) && !LABELS[owner].includes(name))
    problems.warn(label, `<${name}> is no part of a place/transition net, and has no effect here`);
  const isRead = VALUED.includes(name) && LABELS[owner].includes(name);
  const unread = isRead && labelText(label) === "" && contentOf(label);
  if (unread) problems.error(unread, `<${name}>: its value must be in <text>, not in <${unread.name}>`);
  const time = name === "toolspecific" ? childOf(label, "time") : undefined;
  if (time && Number(labelText(time)) > 0)
    problems.warn(time, "this service time is for simulations, and has no effect here");
}

function checkLabels(element: Element, problems: Problems): void {
  for (const label of element.children) checkLabel(label, element.name, problems);
  for (const name of Object.keys(element.attributes)) {
    const refusal = UNSUPPORTED.get(name) ?? (name === "inscription" ? TIME : undefined);
    if (refusal) problems.error(element, `the attribute '${name}': ${refusal}`);
  }
}

function netIn(root: Element, problems: Problems): Element {
  const [net, second] = root.name === "net" ? [root] : root.children.filter(({ name }) => name === "net");
  if (!net) {
    const hint = root.name === "property-set" ? "; give a file of formulas to --formulas" : "";
    problems.fatal(root, `this XML file holds no <net>${hint}`);
  }
  if (second) problems.fatal(second, "this is the file's second net; put each in a file of its own");
  const { type = "" } = net.attributes;
  if (/symmetric|high-?level|hlpn|colou?r/i.test(type)) problems.fatal(net, `the net's type is '${type}': ${COLOURS}`);
  if (/tpn|time/i.test(type)) problems.fatal(net, `the net's type is '${type}': ${TIME}`);
  return net;
}

export function findElements(root: Element, problems: Problems): NetElements {
  const found: NetElements = {
    places: new Map(),
    transitions: new Map(),
    references: new Map(),
    arcs: [],
    refined: new Set(),
  };
  const owners = new Map<string, { readonly node: Element; readonly net: Element }>();
  const nets = [netIn(root, problems)];

  function addNode(nodes: Map<string, Element>, node: Element, net: Element): undefined {
    const { id } = node.attributes;
    if (id === undefined) return problems.error(node, `this <${node.name}> has no id`);
    const first = owners.get(id);
    // A subprocess repeats the places by which it is entered and left.
    if (first && first.net !== net && node.name === "place" && first.node.name === "place") return;
    if (first) return problems.duplicate("the id", { text: id, span: node }, first.node);
    owners.set(id, { node, net });
    nodes.set(id, node);
  }

  function visit(page: Element, net: Element): void {
    for (const child of page.children) {
      const { name } = child;
      if (name === "place" || name === "transition" || name === "arc") checkLabels(child, problems);
      if (name === "place") addNode(found.places, child, net);
      else if (name === "transition") addNode(found.transitions, child, net);
      else if (name === "referencePlace" || name === "referenceTransition") addNode(found.references, child, net);
      else if (name === "arc") found.arcs.push(child);
      else if (name === "page") visit(child, net);
      else if (name !== "net") checkLabel(child, "net", problems);
      else if (childOf(child, "transition")) {
        nets.push(child);
        found.refined.add(page.attributes.id ?? "");
      }
    }
  }

  for (const net of nets) visit(net, net);
  for (const id of found.refined) if (!found.transitions.delete(id)) found.refined.delete(id);
  if (found.places.size + found.transitions.size === 0) problems.error(nets[0], "the net has no places or transitions");
  return found;
}
