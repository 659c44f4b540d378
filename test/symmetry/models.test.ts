import { describe, expect, test } from "vitest";
import { confirmViolation } from "../../src/trace/confirm/confirm";
import { WITH_SYMMETRY } from "../../tools/crosscheck/symmetry";
import { check, modelOf } from "../verify/support";

/** Verdicts, and the notes on symmetry of the first check. Every counterexample must be confirmed. */
async function reduced(text, options = {}) {
  const found = await check(text, { tuning: WITH_SYMMETRY, maxBytes: 2 ** 25, ...options });
  for (const { check: name, verdict } of found.results) {
    if (verdict.kind === "violated")
      expect(confirmViolation(modelOf(text), name, options.fairness ?? "none", verdict.run)).toEqual({
        kind: "confirmed",
      });
  }
  return { ...found, among: /symmetry among (.*)\./.exec(found.first.notes.join("\n"))?.[1] };
}

const LOCK = `byte owner = 255; bool waiting[4];
active [4] proctype User() {
  do :: waiting[_pid] = true; atomic { owner == 255 -> owner = _pid }; assert(waiting[owner]); waiting[_pid] = false; owner = 255 od
}`;

describe("interchangeable processes are found", () => {
  test.each([
    [
      "a queue lock whose nodes point to one another",
      "4 of T",
      `byte tail = 255, inside, next[4] = 255; bool locked[4];
       active [4] proctype T() { byte pred;
         do :: next[_pid] = 255; atomic { pred = tail; tail = _pid };
            if :: pred != 255 -> locked[_pid] = true; next[pred] = _pid; !locked[_pid] :: else fi;
            inside++; assert(inside == 1); inside--;
            if :: atomic { tail == _pid -> tail = 255 } :: next[_pid] != 255 -> locked[next[_pid]] = false fi
         od }`,
    ],
    [
      "a broadcast that could block, pids in messages, and a count at the end",
      "3 of Part",
      `chan down[3] = [2] of { bit }; chan up = [3] of { bit, byte }; bit done[3];
       proctype Part(byte id) { down[id]?_; if :: up!1,id :: up!0,id fi; down[id]?done[id] }
       init { byte i, n, who; bit vote, all = 1; bool voted[3];
         atomic { for (i : 0 .. 2) { run Part(i) } }
         atomic { for (i : 0 .. 2) { down[i]!0 } }
         for (n : 1 .. 3) { up?vote,who; assert(!voted[who]); voted[who] = true; all = all & vote }
         atomic { for (i in voted) { down[i]!all } }
         _nr_pr == 1;
         d_step { n = 0; for (i : 0 .. 2) { n = n + done[i] }; assert(n == 3 * all) } }`,
    ],
    [
      "a select that counts up to its value, outside any atomic sequence",
      "3 of W",
      `bool work[3];
       active [3] proctype W() { byte victim; do :: work[_pid] = true :: select (victim : 0 .. 3 - 1); work[victim] = false od }`,
    ],
    [
      "two groups that are started in turn",
      "2 of R, and among 2 of W",
      `byte readers, writer;
       proctype R() { do :: atomic { writer == 0 -> readers++ }; assert(writer == 0); readers-- od }
       proctype W() { do :: atomic { writer + readers == 0 -> writer = 1 }; writer = 0 od }
       init { byte i; for (i : 1 .. 2) { run R(); run W() } }`,
    ],
    [
      "clients that send their own channel",
      "3 of C",
      `chan requests = [3] of { bit, chan }; byte inside;
       active proctype S() { chan c; end: do :: requests??1,c; c!1; requests??0,eval(c) od }
       active [3] proctype C() { chan r = [1] of { bit };
         do :: requests!1,r; r?_; inside++; assert(inside == 1); inside--; requests!0,r od }`,
    ],
    [
      "channels that are declared one by one",
      "3 of C",
      `chan a = [1] of { bit }, b = [1] of { bit }, c = [1] of { bit }; chan requests = [2] of { chan };
       proctype C(chan mine) { do :: requests!mine; mine?_ od }
       init { chan r; atomic { run C(a); run C(b); run C(c) }; do :: requests?r; r!1 od }`,
    ],
    [
      "clients with an agent each",
      "3 of User with Agent",
      `chan q[3] = [1] of { bit }, r[3] = [0] of { bit }; byte owner = 3;
       proctype User(byte i) { do :: q[i]!1; r[i]?_; assert(owner == i); q[i]!0 od }
       proctype Agent(byte i) { do :: q[i]?1; atomic { owner == 3 -> owner = i }; r[i]!1 :: q[i]?0; owner = 3 od }
       init { byte k; atomic { for (k : 0 .. 2) { run User(k); run Agent(k) } } }`,
    ],
    [
      "an option for each process, on an array that only constants index",
      "3 of P",
      `bool asks[3], served[3];
       active [3] proctype P() { end: do :: asks[_pid] = true; !asks[_pid] od }
       #define SERVE(k) atomic { asks[k] -> asks[k] = false; served[k] = !served[k] }
       active proctype Server() { end: do :: SERVE(0) :: SERVE(1) :: SERVE(2) :: served[0] && served[1] && served[2] od }`,
    ],
    [
      "a channel for each pair, and a maximum",
      "3 of P",
      `typedef Row { chan to[3] = [1] of { bit } }; Row link[3]; byte clock[3];
       active [3] proctype P() { byte j, most;
         do :: atomic { select (j : 0 .. 2); if :: j != _pid && empty(link[_pid].to[j]) -> link[_pid].to[j]!1 :: skip fi }
            :: atomic { most = 0; for (j : 0 .. 2) { most = (clock[j] > most -> clock[j] : most) }; clock[_pid] = (most < 2 -> most + 1 : 0) }
         od }`,
    ],
  ])("%s", async (_, among, text) => {
    const found = await reduced(text);
    expect(found.among).toBe(among);
    expect(found.verdicts).toEqual({ assertions: "holds", deadlock: "holds" });
  });

  test("one state is stored for each class, of twelve processes too", async () => {
    const sum = Array.from({ length: 12 }, (_, pid) => `phase[${pid}]`).join(" + ");
    const { first } = await reduced(`byte phase[12];
      active [12] proctype P() { do :: phase[_pid] = (phase[_pid] + 1) % 3 od }
      ltl p { [] (${sum} <= 24) }`);
    // The ways to share out 12 processes among 3 phases.
    expect(first.states).toBe((14 * 13) / 2);
  });

  test("a property that names one keeps the symmetry of the rest", async () => {
    const found = await reduced(`${LOCK} ltl p { [] (owner != 2 || waiting[2]) }`, {
      checks: ["ltl:p"],
    });
    expect(found.among).toBe("3 of User");
  });
});

describe("processes that only look alike are told apart", () => {
  test.each([
    [
      "the last skips the lock in its third round",
      "_pid == 3 && round == 3",
      `bool lock; byte inside;
       active [4] proctype User() { byte round;
         for (round : 1 .. 3) {
           if :: _pid == 3 && round == 3 :: else -> atomic { !lock -> lock = true } fi;
           inside++; assert(inside == 1); inside--; lock = false } }`,
    ],
    [
      "nobody has the number of a process",
      "owner = 0",
      `byte owner; active [3] proctype User() {
         do :: owner = _pid; assert(owner == _pid); owner = 0 od }`,
    ],
    [
      "a search stops at its first match",
      "winner = k",
      `bool asks[3]; byte winner = 255;
       active [3] proctype User() { asks[_pid] = true; end: winner == _pid; assert(false); end2: false }
       init { byte k; end: do :: d_step { for (k : 0 .. 2) { if :: asks[k] -> winner = k; break :: else fi } } od }`,
    ],
  ])("%s", async (_, culprit, text) => {
    const { verdicts, first } = await reduced(text, { checks: ["assertions"] });
    expect(verdicts.assertions).toBe("violated");
    expect(first.notes.join("\n")).toContain(`'${culprit}' (model.pml:`);
  });

  test("a broadcast does block half way", async () => {
    const { verdicts, among } = await reduced(`chan c[3] = [1] of { bit }; bit got[3];
      active [3] proctype P() { end: do :: c[_pid]?got[_pid] od }
      init { byte i; do :: atomic { for (i : 0 .. 2) { c[i]!1 } } od }
      ltl p { [] (len(c[0]) + len(c[1]) + len(c[2]) <= 3) }`);
    expect(among).toBeUndefined();
    expect(verdicts["ltl:p"]).toBe("holds");
  });

  test("the order in which they end is observed", async () => {
    const { verdicts } = await reduced(`bit done[4];
      proctype P() { done[_pid] = 1 }
      init { atomic { run P(); run P(); run P() }; _nr_pr <= 3; assert(done[1] + done[2] + done[3] > 1) }`);
    expect(verdicts.assertions).toBe("violated");
  });
});

describe("counterexamples are real", () => {
  test("a cycle among classes is followed until it closes", async () => {
    const found = await reduced(
      `byte owner = 255, last = 255;
       active [3] proctype User() { do :: atomic { owner == 255 && last != _pid -> owner = _pid }; atomic { last = owner; owner = 255 } od }
       ltl p { <> [] (owner == 255) }`,
      { checks: ["ltl:p"] },
    );
    expect(found).toMatchObject({ among: "3 of User", verdicts: { "ltl:p": "violated" } });
  });

  test("finished processes leave before a deadlock or a timeout", async () => {
    const text = (end) => `byte taken; bool free = true;
      active [4] proctype P() { if :: atomic { free -> free = false }; ${end} :: !free -> taken++ fi }`;
    expect(await reduced(text("false"))).toMatchObject({ among: "4 of P", verdicts: { deadlock: "violated" } });
    expect(await reduced(text("timeout; assert(taken < 3)"))).toMatchObject({
      among: "4 of P",
      verdicts: { assertions: "violated" },
    });
  });

  test.each([
    ["weak", "violated"],
    ["strong", "holds"],
  ])("under %s fairness, a process is served: %s", async (fairness, verdict) => {
    const { verdicts } = await reduced(`${LOCK} ltl p { [] <> (owner == 1) }`, { checks: ["ltl:p"], fairness });
    expect(verdicts["ltl:p"]).toBe(verdict);
  });
});

test("a statement that only a permuted run executes is not called unreachable", async () => {
  const { unreached, among } = await reduced(`bool asleep[3]; bool bed;
    active [3] proctype P() { end: do :: atomic { !bed -> bed = true; asleep[_pid] = true }; !asleep[_pid] od }
    #define WAKE(k) atomic { asleep[k] -> asleep[k] = false; bed = false }
    init { do :: WAKE(0) :: WAKE(1) :: WAKE(2) :: bed > 1 -> assert(false) od }`);
  expect(among).toBe("3 of P");
  expect(unreached.map(({ text }) => text)).toEqual(["bed > 1", "assert(false)"]);
});

test.each([0, 1, 2])("no warning is about a statement that only a permuted run executes: %i", async (chosen) => {
  const { warnings, among } = await reduced(`bit up[3]; byte top = 255, n;
    proctype P(byte i) { end: do :: atomic { up[i] -> up[i] = 1; n = (n + 1) % 3 } od }
    init { up[${chosen}] = 1; atomic { run P(0); run P(1); run P(2) }; n == 1; if
      :: atomic { up[0] -> top++ }
      :: atomic { up[1] -> top++ }
      :: atomic { up[2] -> top++ }
    fi; assert(top == 0) }`);
  expect(among).toBe("3 of P");
  expect(warnings.filter(({ line }) => line !== 4 + chosen)).toEqual([]);
});

test.each([
  [
    "a label",
    "ltl:p",
    "active proctype P() { byte j; a: select (j : 0 .. 1 + 1); b: false } ltl p { [] (P@a || P@b) }",
  ],
  [
    "a rendezvous",
    "assertions",
    `chan c = [0] of { bit };
     active proctype P() { byte j; do :: c?_ :: select (j : 0 .. 1 + 1); c?_ od }
     active proctype Q() { do :: { assert(false) } unless { c!0 } od }`,
  ],
])("a select keeps its steps where %s could tell", async (_, name, text) => {
  expect((await reduced(text, { checks: [name] })).verdicts[name]).toBe("violated");
});

test("a small search, and one without reductions, look for no symmetry", async () => {
  const states = async (options) => (await check(LOCK, options)).first.states;
  expect(await states({})).toBeGreaterThan(2 * (await states({ tuning: WITH_SYMMETRY })));
  expect(await states({ reduce: false, tuning: WITH_SYMMETRY })).toBe(await states({ reduce: false }));
});

describe("quantifiers keep the symmetry of all", () => {
  test.each([
    ["ltl", "forall (i : 0 .. 3) [] (owner == i -> waiting[i] || owner != 255)", "none", "holds"],
    ["ltl", "forall (i : 0 .. 3) [] (waiting[i] -> <> !waiting[i])", "none", "violated"],
    ["ltl", "forall (i : 0 .. 3) [] (waiting[i] -> <> !waiting[i])", "strong", "holds"],
    ["ltl", "forall (i : 0 .. 3) [] (owner == i -> <> (owner != i))", "weak", "holds"],
    ["ctl", "AG EF (count (i : 0 .. 3) (waiting[i]) == 4 && forall (i : 0 .. 3) waiting[i])", "none", "holds"],
  ])("%s %s under fairness %s", async (logic, formula, fairness, verdict) => {
    const { among, first, warnings } = await reduced(`${LOCK} ${logic} p { ${formula} }`, {
      checks: [`${logic}:p`],
      fairness,
    });
    expect([among, first.verdict.kind, warnings]).toEqual(["4 of User", verdict, []]);
  });

  test("a cycle that is fair only because processes take turns is found", async () => {
    const { verdicts } = await reduced(`${LOCK} ltl p { <> [] (owner == 255) }`, {
      checks: ["ltl:p"],
      fairness: "strong",
    });
    expect(verdicts["ltl:p"]).toBe("violated");
  });
});
