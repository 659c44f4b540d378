import fc from "fast-check";
import { expect, it } from "vitest";
import { parse } from "./support";

const MODEL = `#include "types.h"
#define N 3
#define TAKE(c, ...) c?__VA_ARGS__
#define NAME(a) a ## 1
#if N > 2 && defined(N)
chan line[N] = [1] of { mtype:kind, Cell };
#else
#error "too small"
#endif
hidden byte seen[2] = { 1, 2 }, NAME(x);
inline bump(v, by) { d_step { v = v + by }; return v }
active [2] proctype P(byte id; chan out) priority 2 provided (x1 < 9) {
  Cell cell; xr line[0];
end: do
  :: TAKE(line[0], ping(cell)) -> x1 = bump(cell.value, 'a')
  :: line[1]??[pong, eval(id)] && nfull(out) -> out!!(id > 0 -> 1 : 2), cell /* sorted */
  :: else -> for (id : 0 .. N) { select (x1 : 1 .. 4) }; goto end
  od unless { timeout; printf("%d\\n", run P(1, out)); if :: line[2]?<_, -1> fi }
}
never { assert P[0]:id != 1 }
ltl live { [] (P@end -> <> x1 > 0 U once seen[1]) }
ctl { AG E[x1 == 0 U EF x1] }`;

const HEADER = "mtype:kind = { ping, pong }\ntypedef Cell { unsigned value : 3 }";
const PIECES = MODEL.match(/\w+|\s+|::|->|./g) ?? [];
const INSERTS = [...new Set(PIECES), "\\\n", "/*", "*/", "\0", "\u{1F600}", "\n#", "c_code", "typedef", "init"];

const mutant = fc
  .array(
    fc.tuple(
      fc.nat(PIECES.length),
      fc.constantFrom(0, 1, 1, 5, 500),
      fc.array(fc.constantFrom(...INSERTS), { maxLength: 2 }),
    ),
    { minLength: 1, maxLength: 4 },
  )
  .map((edits) =>
    edits.reduce((pieces, [at, count, added]) => pieces.toSpliced(at, count, ...added), [...PIECES]).join(""),
  );

it("starts from a model that parses", () => {
  expect(parse(MODEL, { readFile: () => HEADER }).errors).toEqual([]);
});

it("gives a program or located errors for any mutant", () => {
  const property = fc.property(mutant, (text) => {
    const { program, errors } = parse(text, { readFile: () => HEADER });
    expect(program === undefined).toBe(errors.length > 0);
    for (const { line, column, message } of errors) {
      expect(Math.min(line, column)).toBeGreaterThan(0);
      expect(message).not.toMatch(/undefined|expected ,|-->/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
