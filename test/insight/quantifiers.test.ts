import { expect, test } from "vitest";
import { verify } from "../../src/index";
import { errorsOf } from "../promela/loading";

const MODEL = `#define N 3
byte R[N], i = 7, count, forall; bool done; chan c = [1] of { byte };
active [N] proctype P() { R[_pid] = 2; work: count++; done = count == N }
init { c!1 }`;

test.each([
  ["<> forall (i : 0 .. N-1) R[i] == 2", "holds"],
  ["[] forall (i : 0 .. N-1) R[i] == 0", "violated"],
  ["forall (i : 0 .. N-1) <> P[i]@work", "holds"],
  ["exists (i : 0 .. N-1) [] (R[i] == 0)", "violated"],
  ["[] (exists (i : 0 .. N-1) R[i] -> done)", "violated"],
  ["[] forall (i : 0 .. N-1) P[i]@work -> R[i] == 2", "holds"],
  ["[] (forall (i : 0 .. N-1) R[i] == 0 -> !done)", "holds"],
  ["[] count (i : 0 .. N-1) (R[i]) <= N", "holds"],
  ["G count (i:0..N-1) (R[i]) < N", "violated"],
  ["[] (count (k : 0 .. N-1) (R[k]) >= count && i == 7 && !forall)", "holds"],
  ["forall (i : 0 .. N-1) forall (j : i+1 .. N-1) [] !(P[i]@work && P[j]@work)", "violated"],
  ["[] (forall (i : 1 .. 0) false) && !exists (i : 1 .. 0) true", "holds"],
  ["forall (i : 0 .. 1) i < 2 && (exists (i : 2 .. 3) i == 3) && i == 7", "violated"],
  ["forall (i : 0 .. 1) i < 2 && count (i : 2 .. 3) (i) == 2 && i == 7", "violated"],
  ["exists (i : 1 .. 0) i == 0 || (exists (i : 2 .. 3) i == 3)", "holds"],
  ["<> exists (v : 0 .. 1) c?[v]", "holds"],
  ["<> exists (v : 2 .. 3) c?[v]", "violated"],
  ["AG forall (i : 0 .. N-1) AF R[i] == 2", "holds"],
  ["exists (i : 0 .. N-1) EG R[i] == 0", "violated"],
])("%s %s", async (formula, verdict) => {
  const logic = /AG|EG/.test(formula) ? "ctl" : "ltl";
  const { results, errors } = await verify({ text: MODEL }, { [logic]: [formula] });
  expect([errors, results[0].verdict]).toEqual([[], verdict]);
});

test("assertions and guards take them, and a local name stays what it was", async () => {
  const text = `byte a[3]; inline exists(x) { a[x] = 5 }
init { byte i = 2; exists(1)
  forall (i : 0 .. 2)
    a[i] < 9 -> assert(count (i : 0 .. 2) (a[i]) == 1 && i == 2)
  assert(forall (i : 0 .. 2) a[i] == 0) }`;
  const { results } = await verify({ text }, { checks: ["assertions"] });
  expect(results).toMatchObject([{ verdict: "violated", trace: { explanation: { at: { line: 5 } } } }]);
});

test.each([
  ["forall (i : 0 .. n) a[i]", "must be constants"],
  ["count (i : 0 .. 1) (<> a[i]) > 0", "cannot be used as a number"],
  ["forall (i : 0 .. 2000000000) a[i]", "passes the limit"],
])("%s is refused", (formula, message) => {
  expect(errorsOf(`byte n, a[2]; init { skip }\nltl { ${formula} }`)).toEqual([expect.stringContaining(message)]);
});
