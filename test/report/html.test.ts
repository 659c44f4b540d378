import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { htmlPieces } from "../../src/report/html/html";
import { PAGE_STEPS, reportPage } from "../../src/report/html/page-data";
import { buildReport } from "../../src/report/report";
import { verifyModel } from "../../src/verify/verify";
import { modelOf } from "../promela/loading";
import { useSandbox } from "../support/command";
import { areInSight, press, skipsBrowser, texts, useBrowser } from "./browser";

async function pageFor(text: string, { path = "model.pml", maxSteps = PAGE_STEPS } = {}): Promise<string> {
  const model = modelOf(text, { path });
  const report = buildReport(model, await verifyModel(model, {}), { maxSteps });
  return [...htmlPieces(reportPage(report, model.files))].join("");
}

const MARKUP = "</script><!-- <img src=x onerror=document.title=1><b>";
const MARKED_UP = `/* ${MARKUP} */ init { printf("${MARKUP}"); assert(false) }`;

test("a model's text cannot leave the page's data", async () => {
  const html = await pageFor(MARKED_UP, { path: `${MARKUP}.pml` });
  expect(html.match(/<\/script|<!--|<img/g)).toEqual(["</script", "</script"]);
});

test("a page keeps its own limit when the traces are whole, as for --json", async () => {
  const text = "int n; init { do :: n < 30000 -> n++ :: else -> assert(false) od }";
  expect((await pageFor(text, { maxSteps: Infinity })).match(/"index":\d/g)).toHaveLength(PAGE_STEPS / 2);
});

describe.skipIf(skipsBrowser)("in Chromium", () => {
  const sandbox = useSandbox();
  const openFile = useBrowser();
  const open = (name: string): Promise<Page> => openFile(join(sandbox.directory, name));
  let pages = 0;
  async function show(...model: Parameters<typeof pageFor>): Promise<Page> {
    sandbox.write(`${++pages}.html`, await pageFor(...model));
    return open(`${pages}.html`);
  }
  const example = (name: string): string => readFileSync(`models/${name}.pml`, "utf8");
  const SELECTED = "[aria-pressed=true]";

  test("the page of `whorl test` agrees with the terminal", async () => {
    const fails = "init { assert(false) }";
    const models = {
      "a-expected": `${"// whorl-test: => assertions\n".repeat(12)}${fails}`,
      "b-passes": "init { skip }",
      "c-violated": fails,
      "d-holds": "// whorl-test: => assertions\n// whorl-test: --reduce none\ninit { skip }",
      "e-broken": "init { x = ; }",
      "f-no-such-check": "// whorl-test: => ltl:p\ninit { skip }",
      "g-bad-option": "// whorl-test: --nonsense\ninit { skip }",
      "h-inconclusive": "// whorl-test: --store bitstate --max-memory 1M\ninit { skip }",
    };
    for (const [name, text] of Object.entries(models)) sandbox.write(`suite/${name}.pml`, text);
    sandbox.write("empty/notes.txt", "");
    const { output } = sandbox.run("whorl test suite empty --html suite.html");
    const lines = output.split("\n").flatMap((line) => /^[✓✗] suite\/.*?(?= {2}|$)/.exec(line) ?? []);
    const [failed, passed] = ["✗", "✓"].map((sign) => lines.filter((line) => line.startsWith(sign)));
    expect([failed.length, passed.length]).toEqual([6, 14]);

    const page = await open("suite.html");
    expect(await texts(page, ".group h2")).toEqual([...failed, "✗ empty", ...passed]);
    expect(await texts(page, ".totals")).toEqual([`${/^\d+ runs: .* passed/m.exec(output)?.[0]}; 1 error`]);
    expect(await texts(page, "button.is-failed")).toEqual([
      "✗ assertions",
      "✗ assertions should be violated",
      ...Array(4).fill("✗ 1 error"),
    ]);
    expect(await texts(page, "button.is-passed .tag")).toEqual(Array(12).fill("violated as expected"));
    expect(await texts(page, ".explanation header")).toEqual([
      expect.stringMatching(/^✗ assertions is violatedsuite\/c-violated.pml/),
    ]);
    await page.locator(".group", { hasText: "e-broken" }).getByRole("button").click();
    expect(output).toContain((await texts(page, ".explanation pre"))[0]);
    await press(page, ...Array(12).fill("n"));
    expect(await texts(page, ".explanation h2")).toEqual(["✓ assertions is violated, as expected"]);
    expect(await areInSight(page, SELECTED)).toEqual([true]);
  });

  test("a merged report says why it has no source, and shows the statements that it has", async () => {
    sandbox.write("m.pml", "byte x;\ninit {\n  x = 1;\n  assert(x == 0)\n}");
    sandbox.run("whorl verify m.pml --shard 1/1 --json >shard.json; whorl merge shard.json --html merged.html");
    const page = await open("merged.html");
    expect(await page.getByText("The source is not in this page").isVisible()).toBe(true);
    expect(await texts(page, ".source .listing > div")).toEqual(["3x = 1", "4assert(x == 0)"]);
  });

  test("the attack can be stepped through, with whole messages, both ends' lines and the values", async () => {
    const page = await show(example("needham-schroeder"));
    expect(await texts(page, SELECTED)).toEqual(["✗ ltl:agreement"]);
    expect(await texts(page, ".row.message")).toEqual(Array(6).fill(expect.stringMatching(/second: \w+}$/)));
    expect(await areInSight(page, ".row.message .label")).toEqual(Array(6).fill(true));
    await press(page, "Home");
    expect(await texts(page, ".values div")).toContain("partnerA = none");
    await press(page, "ArrowRight");
    expect(await texts(page, ".values .current")).toEqual(["partnerA = intruder"]);
    expect(await texts(page, ".source .current")).toEqual([expect.stringContaining(":: partnerA = intruder")]);
    await page.locator(".row.message").first().click();
    expect(await texts(page, ".listing .current")).toEqual([
      expect.stringContaining("sent ! msg1"),
      expect.stringContaining("sent ? _"),
    ]);
    expect(await areInSight(page, ".listing .current")).toEqual([true, true]);
    await press(page, "e");
    expect((await texts(page, ".row")).length).toBeGreaterThan(20);
    await press(page, "n");
    expect(await texts(page, SELECTED)).toEqual(["✗ ltl:secrecyB"]);
    await page.getByRole("button", { name: "deadlock" }).click();
    expect(await page.locator(".viewer").count()).toBe(0);
  });

  test("a reload comes back to the same place", async () => {
    const page = await show(example("needham-schroeder"));
    await press(page, "n", "e", "Home", "ArrowRight", "ArrowRight");
    await page.reload();
    expect(await texts(page, `${SELECTED}, .position`)).toEqual(["✗ ltl:secrecyB", expect.stringMatching(/^step 2 /)]);
    expect(await page.getByLabel("every step").isChecked()).toBe(true);
  });

  test("the marks of a cycle lead to its first step", async () => {
    const page = await show(example("alternating-bit"));
    for (const mark of ["back to step 2", "cycle: these steps"]) {
      await press(page, "End");
      await page.getByText(mark).click();
      expect(await texts(page, ".position")).toEqual(["step 2 of 4"]);
    }
  });

  test("a run of 10,000 steps draws only the rows in sight, in light and in dark", async () => {
    const page = await show("int n; init { do :: n < 5000 -> n++ :: else -> assert(false) od }");
    expect(await texts(page, ".position")).toEqual(["step 10,002 of 10,002"]);
    await press(page, "PageUp", "ArrowLeft", "ArrowLeft");
    expect(await texts(page, ".values .current")).toEqual(["n = 4990"]);
    expect(await texts(page, ".row.current")).toEqual(["9980n++  [n = 4990]"]);
    expect(await page.locator(".row").count()).toBeLessThan(100);
    const background = (): Promise<string> => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
  });

  test("what is left out is counted, in the heading too", async () => {
    const count = "do :: n < 50 -> n++ :: else -> break od; n = 0";
    const text = `chan c = [0] of { byte };
      active proctype Boss() { c ! 1; c ? _; c ? _ }
      active proctype Worker() { int n; c ? _; ${count}; c ! 2; ${count}; c ? _ }`;
    const page = await show(text, { maxSteps: 40 });
    expect(await texts(page, ".row .label")).toEqual(["c: 1", "186 steps left out, with 1 message"]);
    expect((await texts(page, ".explanation header"))[0]).toContain("a run of 206 steps, of which 186 are left out");
    await page.locator(".row.gap").click();
    expect(await texts(page, ".position")).toEqual(["step 197 of 206"]);
  });

  test("a pid that is used again shows only its present process's variables", async () => {
    const text = `proctype Zed() { byte z = 1; z++ } proctype Amy() { byte a = 5; do :: a < 50 -> a++ :: else -> break od }
      init { run Zed(); _nr_pr == 1; run Amy(); _nr_pr == 1; run Zed(); assert(false) }`;
    for (const maxSteps of [PAGE_STEPS, 28, 4]) {
      const page = await show(text, { maxSteps });
      expect(await texts(page, ".values div")).toEqual(["Zed", "z = 1"]);
      await press(page, "Home", "ArrowRight");
      expect(await texts(page, ".values div")).toEqual(["Zed", "z = 1"]);
      if (maxSteps === 4) continue;
      await press(page, ...Array(4).fill("ArrowRight"));
      expect(await texts(page, ".values div")).toEqual(["Amy", "a = 5"]);
    }
  });

  test("every variable can be reached, also after a large array", async () => {
    const page = await show("byte memory[256], owner; init { owner = 3; memory[250] = 9; assert(false) }");
    expect(await texts(page, ".values div")).toEqual(["Globals", "memory[250] = 9", "owner = 3"]);
    await page.getByRole("button", { name: "memory: show 255 more values" }).click();
    await press(page, "ArrowLeft");
    expect(await texts(page, ".array div")).toHaveLength(256);
  });

  test("output of several lines takes one row", async () => {
    const page = await show('init { printf("one\\ntwo\\n"); assert(false) }');
    expect((await texts(page, ".row .label"))[0]).toBe('prints "one\\ntwo"');
  });

  test("an explanation is never clipped, and the keys scroll one that is longer than the window", async () => {
    const stuck = (count: number): string => `active [${count}] proctype P() { false }`;
    expect(await areInSight(await show(stuck(8)), ".explanation p")).toEqual(Array(9).fill(true));
    const page = await show(stuck(60));
    await page.getByText("and 50 more").click();
    const last = ".explanation details p:last-child";
    expect(await areInSight(page, last)).toEqual([false]);
    await press(page, "PageDown");
    await expect.poll(() => areInSight(page, last), { timeout: 10_000 }).toEqual([true]);
  });

  test("a row's text stays in sight beside more lifelines than fit", async () => {
    const page = await show("byte n; active [60] proctype P() { n == _pid -> assert(n < 59); n++ }");
    expect(await areInSight(page, ".row.current .label")).toEqual([true]);
    const [figure, label] = await Promise.all(
      [".figure", ".label"].map((part) => page.locator(`.row.current ${part}`).boundingBox()),
    );
    expect(figure?.x).toBeLessThan(label?.x ?? 0);
  });

  test("where all holds, the page opens at the warnings, and lists what no run reaches", async () => {
    const page = await show("bool p, q; init { if :: p -> q = true :: else fi } ltl v { [] (p -> <> q) }");
    expect(await texts(page, ".totals")).toEqual(["3 checks: 3 hold; 1 warning"]);
    expect(await texts(page, ".explanation pre")).toEqual([expect.stringContaining("holds vacuously")]);
    await page.getByRole("button", { name: "unreached" }).click();
    expect(await texts(page, ".explanation pre")).toEqual([expect.stringContaining("init  q = true")]);
  });

  test("markup in a model stays text", async () => {
    const page = await show(MARKED_UP, { path: `${MARKUP}.pml` });
    expect(await page.locator("img, b").count()).toBe(0);
    expect(await page.title()).toContain(MARKUP);
    for (const part of [".listing", ".rows", "h1"]) expect((await texts(page, part))[0]).toContain(MARKUP);
  });

  test("a run with no steps still shows its state", async () => {
    const page = await show("byte x = 3; init { x == 4 }");
    await press(page, "ArrowRight", "End", "c");
    expect(await texts(page, ".values div")).toEqual(["Globals", "x = 3"]);
  });
});
