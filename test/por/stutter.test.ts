import { expect, test } from "vitest";
import { formatNeverClaim } from "../../src/ltl2ba/format/never";
import { translate } from "../../src/ltl2ba/translate";
import { isStutterInvariantClaim } from "../../src/por/stutter";
import { parseLtl } from "../../src/promela/syntax/standalone-formula";
import { load } from "./behaviour";

function recognises(claim: string): boolean {
  const { model } = load(`bit p, q, r; active proctype P() { skip }\n${claim}`);
  const [property] = model.properties;
  return property.kind === "never" && isStutterInvariantClaim(model, property.claim);
}

function claimFor(formula: string): string {
  const parsed = parseLtl(formula);
  if (parsed.kind !== "parsed") throw new Error(`cannot read ${formula}`);
  const translation = translate(parsed.formula);
  if (translation.kind === "too-large") throw new Error(translation.reason);
  return formatNeverClaim(translation.automaton, parsed.atoms);
}

test.each([
  "do :: assert(p) od",
  "do :: !p -> break :: else od",
  "do :: p == 1 -> break :: p != 1 od",
  "do :: atomic { p -> assert(!p) } :: true od; accept_all: skip",
  "waiting: do :: p -> goto accept_seen :: true od; accept_seen: do :: true -> goto waiting od",
])("recognises never { %s }", (body) => {
  expect(recognises(`never { ${body} }`)).toBe(true);
});

test.each([
  "true; p",
  "do :: p -> q -> break :: true od",
  "do :: p -> assert(!p) :: true od",
  "accept: do :: p; true od",
  "byte count; do :: p -> count++ :: count == 3 -> break od",
])("does not trust never { %s }", (body) => {
  expect(recognises(`never { ${body} }`)).toBe(false);
});

test.each([
  ["[] <> p && <> [] !q", true],
  ["!([] (p -> <> q))", true],
  ["p U (q U r)", true],
  ["<> (p && X !p)", true],
  ["<> (p && X p)", false],
  ["[] (p -> X q)", false],
])("judges the claim for %s by its language", (formula, invariant) => {
  expect(recognises(claimFor(formula))).toBe(invariant);
});
