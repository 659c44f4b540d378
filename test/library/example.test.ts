import { expect, test } from "vitest";
import { verify } from "whorl";

const text = `
byte count;
active [2] proctype Adder() {
#ifdef ATOMIC
  atomic { byte seen = count; count = seen + 1 }
#else
  byte seen; seen = count; count = seen + 1
#endif
}
ltl total { <> (count == 2) }`;

test("two adders can lose an update", async () => {
  const { results } = await verify({ text }, { checks: ["ltl:total"] });
  expect(results).toMatchObject([{ verdict: "violated" }]);
});

test("atomic adders cannot", async () => {
  const { results, errors } = await verify({ text }, { defines: ["ATOMIC"] });
  expect(errors).toEqual([]);
  expect(results.map(({ verdict }) => verdict)).toEqual(["holds", "holds", "holds"]);
});
