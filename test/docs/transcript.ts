export interface Exchange {
  readonly command: string;
  readonly expected: string;
}

const CONSOLE_BLOCK = /^(`{3,})console\n(\$ whorl[\s\S]*?)^\1$/gm;

/** The commands of the `console` blocks that start with `whorl`, each with the lines that follow it. */
export function exchangesOf(page: string): Exchange[] {
  return [...page.matchAll(CONSOLE_BLOCK)].flatMap(([, , block]) =>
    block
      .split(/^\$ /m)
      .slice(1)
      .map((exchange) => {
        const end = exchange.search(/(?<!\\)\n/);
        return { command: exchange.slice(0, end), expected: exchange.slice(end + 1) };
      }),
  );
}

/** Times vary from run to run, and state counts and step numbers with each improvement of the search. */
function steadyLines(text: string): string[] {
  return text
    .trimEnd()
    .split("\n")
    .map((line) =>
      line
        .replace(/\b\d+(\.\d+)? m?s\b/g, "TIME")
        .replace(/\b[\d,]+ states?\b/g, "STATES")
        .replace(/^ +\d+ [ ┃] /, "STEP ")
        .replace(/\s+/g, " ")
        .trim(),
    );
}

/** Equally short runs may interleave their steps differently, so adjacent rows of a run are compared in any order. */
function withRowsSorted(lines: readonly string[]): string {
  return `${lines.join("\n")}\n`.replace(/(?:^STEP .*\n)+/gm, (rows) => rows.split(/^/m).sort().join(""));
}

/** A line `...` stands for any lines. A command shown without output may print anything. */
export function fits(expected: string, actual: string): boolean {
  if (expected.trim() === "") return true;
  const [wanted, got] = [expected, actual].map(steadyLines);
  if (!wanted.includes("...")) return withRowsSorted(wanted) === withRowsSorted(got);
  const pattern = wanted.map((line) =>
    line === "..." ? "(?:.*\n)*?" : `${line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\n`,
  );
  return new RegExp(`^${pattern.join("")}$`).test(`${got.join("\n")}\n`);
}
