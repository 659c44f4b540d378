import { expect, test } from "vitest";
import { modelOf } from "../promela/loading";

const DECLARATIONS = `#define N 3
  mtype = { a, b }; typedef T { byte f[2] }; T t[2]; chan c = [3] of { mtype, byte }; int x; mtype m;
  proctype P(byte p) { L: skip }`;

// The texts are those that SPIN 6.5.2 prints in a replay.
test.each([
  ["skip; x > 2 && m == a || !x", "(1) | ((((x>2)&&(m==a))||!(x)))"],
  ["x = N - 1; x--; x = -1; x = true", "x = (3-1) | x = (x-1) | x = -(1) | x = 1"],
  ["t[1].f[x] = (x -> 1 : 2)", "t[1].f[x] = ( (x) -> (1) : (2) )"],
  ["c!!b(x + 1); c??[a, eval(x)]; c?<m, _>; c?a(2)", "c!!b,(x+1) | (c??[a,eval(x)]) | c?<m,_> | c?a,2"],
  ["run P(1); P[1]@L || P[1]:p; nfull(c)", "(run P(1)) | (((P[1]._p==L)||P[1].p)) | (nfull(c))"],
  ['printf("a %d \\"q\\"\\n", x); assert(x < 0)', "printf('a %d \\\\'q\\\\'\\\\n',x) | assert((x<0))"],
  ["skip; byte i, j = 4", "(1) | i = 0 | j = 4"],
  ["for (x : 1 .. 2) { m = a }; do :: break od", "x = 1 | ((x<=2)) | m = a | x = (x+1) | else | goto :b1"],
])("%s", (body, expected) => {
  const { processTypes } = modelOf(`${DECLARATIONS} init { ${body} }`, { spinTexts: true });
  const texts = processTypes[1].transitions.slice(0, -1).map(({ text }) => text);
  expect(texts.join(" | ")).toBe(expected);
});
