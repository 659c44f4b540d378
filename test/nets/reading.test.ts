import { expect, test } from "vitest";
import { loadModelSource } from "../../src/library/model-source";
import { decoded } from "../../src/node/text-file";
import { graphOf, pnml, wrapped } from "./support";

const load = (text: string, options = {}) => loadModelSource({ readText: () => "" }, { file: "n.xml", text }, options);

function netIn(text: string) {
  const loaded = load(text);
  if (loaded.kind === "refused" || !loaded.model.net) throw new Error(JSON.stringify(loaded));
  return loaded.model.net;
}

const P = '<place id="p"><initialMarking><text>2</text></initialMarking></place>';
const T = '<transition id="t"/>';
const ARC = '<arc source="p" target="t"/>';
const PLAIN = wrapped(P + T + ARC);
const arcWith = (inside: string, ends = 'source="p" target="t"') => wrapped(`${P}${T}<arc ${ends}>${inside}</arc>`);
const placeWith = (inside: string) => wrapped(`<place id="p">${inside}</place>${T}${ARC}`);

test.each([
  ["a byte-order mark, blank lines and CRLF", `\uFEFF\r\n<?xml version="1.0"?>\r\n${PLAIN.replaceAll("\n", "\r\n")}`],
  ["a namespace prefix", PLAIN.replace(/<(\/?)/g, "<$1x:")],
  [
    "PIPE's values",
    placeWith("<initialMarking><value>Default,2,Red,0</value></initialMarking><capacity><value>0</value></capacity>"),
  ],
  ["PNEditor's tokens", placeWith("<initialMarking><token><value> 2 </value></token></initialMarking>")],
  ["CDATA", placeWith("<initialMarking><text><![CDATA[2]]></text></initialMarking>")],
  ["final markings", wrapped(`${P}${T}${ARC}<finalmarkings><marking><place idref="p"/></marking></finalmarkings>`)],
  [
    "pages and references",
    wrapped(`<page id="a">${P}<page id="b"><referencePlace id="r" ref="s"/><referencePlace id="s" ref="p"/>${T}
      <referenceTransition id="u" ref="t"/><arc source="r" target="u"/></page></page>`),
  ],
  [
    "a WoPeD subprocess",
    wrapped(
      `${P}<transition id="sub"/><arc source="p" target="sub"/><page id="sub"><net><place id="p"/>${T}${ARC}</net></page>`,
    ),
  ],
])("%s", (_, text) => {
  expect(netIn(text)).toMatchObject({
    initial: [2],
    transitions: [[{ place: 0, needs: 1, below: Infinity, change: -1 }]],
  });
});

test.each([
  ["PIPE's inhibitor", arcWith('<inscription><value/></inscription><type value="inhibitor"/>'), [0, 1, 0]],
  ["Yasper's inhibitor", arcWith("<type><text>inhibitor</text></type>", 'source="t" target="p"'), [0, 1, 0]],
  ["a weighted inhibitor", pnml("p", "t: !3*p ->"), [0, 3, 0]],
  ["TINA's test arc", arcWith('<inscription><text>2</text></inscription><type value="test"/>'), [2, Infinity, 0]],
  ["parallel arcs and a loop", pnml("p", "t: p 2*p ?2*p -> p"), [3, Infinity, -2]],
  ["a capacity", pnml("p", "t: p -> 3*p").replace("</place>", "<capacity><text>5</text></capacity>$&"), [1, 4, 2]],
])("%s", (_, text, [needs, below, change]) => {
  expect(netIn(text).transitions).toEqual([[{ place: 0, needs, below, change }]]);
});

test.each(["<priority><value>0</value></priority>", "<timed><value>true</value></timed>", "<timed>TRUE</timed>"])(
  "%s yields",
  (label) => {
    const text = pnml("a=2 b=1 c", "slow: a -> c", "quick: a b ->").replace('"slow"/>', `"slow">${label}</transition>`);
    expect(graphOf(netIn(text))?.markings.map((marking) => marking.join(""))).toEqual(["210", "100", "001"]);
    expect(load(text).warnings).toMatchObject([{ message: expect.stringContaining("priorities") }]);
  },
);

test.each([
  [wrapped(P, "http://www.pnml.org/version-2009/grammar/symmetricnet"), 1, "colours"],
  [placeWith("\n<hlinitialMarking/>"), 3, "<hlinitialMarking>: colours"],
  [placeWith("<initialMarking><value>Red,1,Blue,1</value></initialMarking>"), 2, "both 'Red' and 'Blue'"],
  [wrapped(`${P}\n<transition id="t"><delay/></transition>`), 3, "<delay>: time"],
  [wrapped(`${P}\n<transition id="t"><timed>yes</timed></transition>`), 3, "neither true nor false"],
  [arcWith("<arctype><text>reset</text></arctype>"), 2, "type 'reset'"],
  [placeWith("<initialMarking><text>1,5</text></initialMarking>"), 2, "not a whole number"],
  [placeWith("<initialMarking><count>3</count></initialMarking>"), 2, "not in <count>"],
  [arcWith('<type><kind value="inhibitor"/></type>'), 2, "not in <kind>"],
  [pnml("p=9007199254740993"), 2, "above the limit"],
  [wrapped(`${P}\n${P}`), 3, "already declared"],
  [wrapped(`${P}${ARC}`), 2, "has the id 't'"],
  [wrapped(`${T}<referencePlace id="p" ref="p"/>${ARC}`), 2, "back to itself"],
  [wrapped("<place id='p'>"), 3, "not well-formed"],
  [`<!DOCTYPE pnml [<!ENTITY a SYSTEM "n.xml">]>${placeWith("<name>&a;</name>")}`, 2, "undefined entity"],
  ["<a>".repeat(10_000), 1, "nested"],
  ["<html/>", 1, "no <net>"],
])("refusal %#", (text, line, words) => {
  expect(load(text)).toMatchObject({ errors: [{ line, message: expect.stringContaining(words) }] });
});

test("a declared encoding is followed", () => {
  const text = `<?xml version="1.0" encoding="ISO-8859-1"?>${pnml("é è")}`;
  expect(decoded(Buffer.from(text, "latin1"))).toBe(text);
});

test.each([
  ["[] ful", "no place 'ful'; did you mean 'full'?"],
  ["[] fireable(u)", "no transition 'u'"],
  ["[] full * full < 2", "multiples of places"],
  ["AG full", "belongs to CTL"],
])("the formula %s is refused", (formula, words) => {
  expect(load(pnml("full", "t: ->"), { ltl: [formula] })).toMatchObject({
    errors: [{ file: "--ltl", message: expect.stringContaining(words) }],
  });
});
