import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildTrace } from "../../src/trace/build";
import { parseTrail, type Trail, type TrailSetup, trailPieces } from "../../src/trace/trail/format";
import { nameStatements, statementKey } from "../../src/trace/trail/statements";
import { fingerprintOf, makeTrail, replayTrail } from "../../src/trace/trail/trail";
import { modelOf } from "../promela/loading";
import { foundRun } from "./runs";

const TEXT = readFileSync("test/trace/fixtures/places.pml", "utf8");
const STORED = readFileSync("test/trace/fixtures/places.v1.trail", "utf8");
const SETUP: TrailSetup = { defines: ["LIMIT=26"], includeDirectories: [], ltl: [], ctl: [], fairness: "none" };
const model = modelOf(TEXT, SETUP);

async function outcome(text: string, of = model): Promise<string> {
  const parsed = parseTrail(text);
  const replay = parsed.kind === "refused" ? parsed : await replayTrail(of, parsed.trail);
  return replay.kind === "refused" ? replay.reason : replay.kind;
}

const stored: Trail = JSON.parse(STORED);
const altered = (changes: object): string => JSON.stringify({ ...stored, ...changes });

test("a stored trail of version 1 still means the same run", async () => {
  const replay = await replayTrail(model, stored);
  if (replay.kind === "refused") throw new Error(replay.reason);
  const { steps } = buildTrace(model, replay.run);
  const totals = steps.flatMap(({ changes }) => changes.filter(({ name }) => name === "total"));
  expect(totals.map(({ value }) => value)).toEqual(["2", "4", "24", "25", "26"]);
  expect(replay.kind).toBe("confirmed");
});

test("a trail gives back the run that it was made from", async () => {
  const run = await foundRun(model, "assertions");
  const parsed = parseTrail([...trailPieces(await makeTrail(model, "assertions", { run }, SETUP))].join(""));
  expect(parsed.kind === "parsed" && (await replayTrail(model, parsed.trail))).toEqual({ kind: "confirmed", run });
});

test("a trail keeps its cycle, and tells apart the proctypes that share a pid", async () => {
  const reusing = modelOf(`bit x; proctype A() { x = 1 } proctype B() { x = 0 }
    init { do :: run A(); _nr_pr == 1; run B(); _nr_pr == 1 od } ltl p { <> [] (x == 0) }`);
  const run = await foundRun(reusing, "ltl:p");
  expect(await replayTrail(reusing, await makeTrail(reusing, "ltl:p", { run }, SETUP))).toEqual({
    kind: "confirmed",
    run,
  });
});

test("statements that share a place have different names", () => {
  const names = [...nameStatements(model).values()];
  expect(new Set(names.map(statementKey)).size).toBe(names.length);
});

describe("the fingerprint", () => {
  const including = (text: string): Promise<string> =>
    fingerprintOf(modelOf('#include "part.h"\ninit { skip }', { readFile: () => text }));

  test("is the same for a copy with a byte-order mark, CRLF and no final line end, kept elsewhere", async () => {
    const copy = modelOf(`\uFEFF${TEXT.trimEnd().replaceAll("\n", "\r\n")}`, { ...SETUP, path: "other/name.pml" });
    expect(await outcome(`\uFEFF${STORED.replaceAll("\n", "\r\n")}`, copy)).toBe("confirmed");
  });

  test("refuses a changed model", async () => {
    expect(await outcome(STORED, modelOf(TEXT.replace("add(10)", "add(11)"), SETUP))).toContain("another text");
  });

  test("covers included files", async () => {
    expect(await including("byte x;")).not.toBe(await including("byte y;"));
  });
});

test.each([
  ["an empty file", "", "not a Whorl trail"],
  ["SPIN's trail", "-4:-4:-4\n1:0:0\n", "not a Whorl trail"],
  ["a cut file", STORED.slice(0, -40), "not valid JSON"],
  ["a later version", altered({ version: 3 }), "has version 3"],
  ["a missing member", altered({ defines: undefined }), "'defines' is missing or malformed"],
  ["a malformed step", altered({ steps: [[0, -1]] }), "'steps' is missing or malformed"],
  ["an unknown statement", altered({ steps: [[0, 99]] }), "step 1 names no statement"],
  ["a cycle past the end", altered({ cycleStart: 999 }), "its cycle starts after its end"],
  ["a lost step", altered({ steps: stored.steps.slice(1) }), "step 1 cannot be executed"],
  ["a lost end", altered({ steps: stored.steps.slice(0, -1) }), "the last step does not fail"],
  ["another check", altered({ check: "deadlock" }), "a process can still move"],
])("%s is refused", async (_, text, reason) => {
  expect(await outcome(text)).toContain(reason);
});
