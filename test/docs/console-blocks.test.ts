import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ExitStatus } from "../../src/cli/exit-status";
import { useSandbox } from "../support/command";
import { exchangesOf, fits } from "./transcript";

const sandbox = useSandbox();
const pages = [...readdirSync("."), ...readdirSync("docs").map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, exchanges: exchangesOf(readFileSync(path, "utf8")) }))
  .filter(({ exchanges }) => exchanges.length > 0);

describe.each(pages)("$path", ({ exchanges }) => {
  test.each(exchanges)("$command", ({ command, expected }) => {
    const { status, output } = sandbox.run(command);
    // On a mismatch, comparing the texts themselves gives a readable difference.
    expect(fits(expected, output) ? expected : output).toBe(expected);
    const allowed = Object.values(ExitStatus).filter(
      (known) => known !== ExitStatus.Bug && (known !== ExitStatus.BadInput || expected.includes("error")),
    );
    expect(allowed, output).toContain(status);
  });
});

test("the tutorial is among the pages that are run", () => {
  expect(pages.map(({ path }) => path)).toContain("docs/tutorial.md");
});

test("transcripts match apart from figures and elided lines", () => {
  expect(fits("a  12 states  0.01 s\n...\nz\n", "a 1,300 states 0.52 s\nb\nc\nz\n")).toBe(true);
  expect(fits("  1   a\n  2   b\n", "  4   b\n  7   a\n")).toBe(true);
  expect(fits("holds\n...\n", "violated\nholds\n")).toBe(false);
  expect(fits("holds\n", "holds\nand more\n")).toBe(false);
});
