import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { useSandbox } from "../support/command";

const sandbox = useSandbox();
const MODEL = '#include "defs"\nactive proctype P() { x = 1; assert(x == LIMIT) }\n';
const FILES = { "a.pml": MODEL, "b.pml": MODEL, defs: "#define LIMIT 1\nbyte x;\n", bare: "init { skip }", empty: "" };

function read(path: string): string {
  return readFileSync(join(sandbox.directory, path), "utf8");
}

beforeAll(() => {
  for (const [path, text] of Object.entries(FILES)) sandbox.write(path, text);
  sandbox.write("fails.pml", '#include "empty"\ninit { assert(false) }');
  sandbox.write("warns.pml", "byte x; init { x = 300 }");
});

describe("no output replaces an input or a Promela file", () => {
  test.each([
    "whorl test --html a.pml b.pml",
    "ln -s a.pml link.xml; whorl verify b.pml --junit models/../link.xml",
    "ln defs hard.sarif; whorl verify a.pml --sarif hard.sarif",
    "whorl simulate a.pml --html bare",
    "whorl verify fails.pml --html empty",
    "mkdir code; ln -s ../b.pml code/machine-1.js; whorl verify models/combination-lock.pml -D DIALS=4 --reduce none --check deadlock --dump-code code",
    "mkdir trails; ln -s ../a.pml trails/fails.pml.assertions.trail; whorl verify fails.pml --trail-dir trails",
    "ln -s a.pml pan.c; whorl spin -a b.pml",
    "whorl verify a.pml --shard 1/1 --json > 1.json; whorl merge --sarif 1.json absent.json",
    "whorl verify a.pml --html both --junit ./both",
  ])("%s", (command) => {
    expect(sandbox.run(command)).toEqual({ status: 2, output: expect.stringContaining("will not write") });
    expect(Object.keys(FILES).map(read)).toEqual(Object.values(FILES));
  });

  test("the refusal comes before anything runs", () => {
    expect(sandbox.run("whorl test --junit a.pml b.pml").output).toBe(
      "a.pml: error: will not write the JUnit report here: it is a Promela file\n",
    );
  });
});

describe("a report is written", () => {
  test("through links, and over its last version, with the file's mode", () => {
    const { output } = sandbox.run(`echo old | tee real.html > one.xml; chmod 604 real.html; ln one.xml two.xml
      ln -s real.html page; ln -s absent.sarif log
      for _ in 1 2; do whorl verify a.pml --html page --junit one.xml --sarif log > /dev/null || exit; done
      test -L page -a -L log && find real.html -perm 604`);
    expect(output).toBe("real.html\n");
    expect(["real.html", "two.xml", "absent.sarif"].map((path) => read(path)[0])).toEqual(["<", "<", "{"]);
  });

  test("into a pipe, whose reader may leave early", () => {
    const { status, output } = sandbox.run(`mkfifo whole brief; cat whole > copy & head -c 1 brief > first &
      whorl verify a.pml --junit whole --html brief > /dev/null && wait && test -p whole -a -p brief && cat first`);
    expect([status, output, read("copy")]).toEqual([0, "<", expect.stringContaining("</testsuites>")]);
  });

  test("to standard output", () => {
    const { output } = sandbox.run("ln -s /dev/stdout out; whorl verify a.pml --junit out");
    expect(output).toMatch(/holds.*<\/testsuites>/s);
  });
});

describe("the exit status", () => {
  test.each([
    ["whorl verify a.pml --html a.pml/page.html", "cannot write the page"],
    ["ln -s loop loop; whorl verify fails.pml --junit loop", "cannot write the JUnit report"],
    ["(ulimit -f 0; whorl verify fails.pml > full) ", "cannot write to standard output"],
    [
      "echo '<old' > kept.html; (ulimit -f 1; whorl verify a.pml --html kept.html; s=$?; cat kept.html; exit $s)",
      "<old",
    ],
  ])("of %s is 2", (command, words) => {
    expect(sandbox.run(command)).toEqual({ status: 2, output: expect.stringContaining(words) });
  });

  test("does not depend on a reader", () => {
    sandbox.run("{ whorl verify warns.pml 2>&1; echo $? > status; } | true");
    expect(read("status")).toBe("0\n");
  });
});

test("UTF-16 is read", () => {
  const { output } = sandbox.run(`node -e 'fs.writeFileSync("wide.pml", "\\ufeffinit { skip }", "utf16le")'
    whorl verify wide.pml`);
  expect(output).toContain("holds");
});

test("every SARIF result has a location", () => {
  sandbox.write(
    "vacuous.pml",
    "// whorl-test: --ltl '[] (x == 5 -> <> x)'\n// whorl-test: -D 1\nbyte x; init { x = 1 }",
  );
  sandbox.run("whorl test a.pml vacuous.pml --sarif log.sarif");
  const { results } = JSON.parse(read("log.sarif")).runs[0];
  const location = { physicalLocation: { artifactLocation: { uri: "vacuous.pml" } } };
  expect(results).toMatchObject(["bad-input", "warning"].map((ruleId) => ({ ruleId, locations: [location] })));
});

test("a drawing that is too large for Mermaid says so", () => {
  sandbox.write("ring.pml", "short x; init { do :: x = (x + 1) % N od }");
  const sizes = [499, 500].map((size) => sandbox.run(`whorl graph ring.pml -D N=${size} --format mermaid > drawing`));
  expect(sizes).toEqual(["", expect.stringContaining("501 edges")].map((output) => ({ status: 0, output })));
});
