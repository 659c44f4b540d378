import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildPlayground } from "../../scripts/editor-bundles.mjs";
import { areInSight, press, skipsBrowser, texts, useBrowser } from "../report/browser";

// One visit, in order: each load of the page costs as much as a test. The browser is offline throughout.
describe.skipIf(skipsBrowser)("in Chromium", () => {
  let dist = "";
  beforeAll(() => {
    dist = mkdtempSync(join(tmpdir(), "whorl-test-"));
    return buildPlayground(dist);
  }, 60_000);
  afterAll(() => rmSync(dist, { recursive: true }));
  const open = useBrowser();
  let page: Page;
  const hashOf = (draft) => `#model=${deflateSync(JSON.stringify(draft)).toString("base64url")}`;
  const setHash = (hash) => page.evaluate((value) => void location.assign(value), hash);
  const editorText = async () => (await texts(page, ".cm-line")).join("\n");
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const share = async (draft) => {
    await setHash(hashOf(draft));
    await see(".models:has(:checked)", draft.name);
  };

  test("one click shows all of Lowe's attack, and the keys step through it in the editor", async () => {
    page = await open(join(dist, "playground.html"));
    await page.getByRole("button", { name: "Verify" }).click();
    await see(".explanation h2", "ltl:agreement is violated");
    expect(await page.evaluate(() => typeof SharedArrayBuffer)).toBe("undefined");
    expect(await areInSight(page, ".row.message .label")).toEqual(Array(6).fill(true));
    await press(page, "Home", "ArrowRight", "ArrowRight");
    expect(await texts(page, ".step-line, .receiver-line")).toEqual(["  sent ! msg1, partnerA, data;"]);
    expect(await texts(page, ".values div")).toContain("partnerA = intruder");
  });

  test("a define makes the verdicts old, and the repair holds", async () => {
    await page.getByLabel("Defines").fill("-D FIX");
    expect(await page.locator(".stale").isVisible()).toBe(true);
    await press(page, "Enter");
    await see(".explanation h2", "assertions holds");
    expect(await texts(page, ".checks .sign:visible")).toEqual(Array(5).fill("✓"));
    expect(await page.locator(".stale").isVisible()).toBe(false);
  });

  const OWN = "byte total;\ninit { if :: total++ :: total > 0 -> total = 7 fi; assert(total == 0) }";

  test("errors appear while typing, with their fixes, and unreached text is dimmed", async () => {
    await page.locator(".cm-content").focus();
    await press(page, "Control+a");
    await page.keyboard.insertText(OWN.replace("total++", "totl++"));
    await see(".problems", "line 2: 'totl' is not declared");
    await page.locator(".cm-lintRange-error").hover();
    await page.getByRole("button", { name: "Change 'totl' to 'total'" }).click();
    await press(page, "Control+Enter");
    await see(".explanation h2", "assertions is violated");
    await see(".unreached", "total = 7");
    expect(await editorText()).toBe(OWN);
  });

  test("a simulation is steered and undone by keys", async () => {
    await page.getByRole("button", { name: "Simulate" }).click();
    await see(".move", "total++");
    await press(page, "1");
    await see(".move", "assert");
    await press(page, "r");
    await see(".moves", "The run failed after 2 steps.");
    await press(page, "u");
    await see(".orders h2", "Choose step 2");
    expect(await texts(page, ".values .current")).toEqual(["total = 1"]);
  });

  test("the user's text outlasts a reload, an example, a file, a link and another tab", async () => {
    await page.reload();
    await see(".cm-line", "byte total");
    expect(await page.getByLabel("Defines").inputValue()).toBe("-D FIX");
    await page.getByRole("button", { name: "Share" }).click();
    const link = await page.getByLabel("Link").inputValue();
    await page.getByLabel("Model", { exact: true }).selectOption({ label: "Microwave oven: CTL" });
    await see(".cm-line", "microwave oven");
    const buffer = Buffer.from("\uFEFF/* é */\r\ninit { skip }", "utf16le");
    await page.locator("input[type=file]").setInputFiles({ name: "saved.pml", mimeType: "text/plain", buffer });
    await see(".cm-line", "/* é */");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Control+s")]);
    expect(readFileSync(await download.path(), "utf8")).toBe("/* é */\ninit { skip }");

    await setHash(new URL(link).hash);
    await see(".toast", "saved.pml is kept");
    expect(await editorText()).toBe(OWN);
    const stored = () =>
      page.evaluate(() =>
        Object.keys(localStorage)
          .sort()
          .flatMap((key) => JSON.parse(localStorage[key]).text ?? []),
      );
    await page.evaluate(() => {
      for (const key of Object.keys(localStorage)) localStorage[key] = localStorage[key].replace("= 7", "= 8");
    });
    await page.locator(".cm-content").press("/");
    await see(".models", "needham-schroeder-2.pml");
    expect(await stored()).toEqual([OWN.replace("= 7", "= 8"), "/* é */\ninit { skip }", `/${OWN}`]);
  });

  test("a bad link is refused, and a model's text is never markup or code", async () => {
    await setHash(hashOf({ text: "init { skip }" }).slice(0, -9));
    await see(".toast", "Cannot open the link: it is damaged or cut short.");
    await setHash(hashOf({ text: " ".repeat(6 << 20) }));
    await see(".toast", "it is larger than 5 MB");
    const markup = "<img src=x onerror=console.log(1)>";
    const text = `init { printf("${markup} */ \\"); console.log(1); //"); assert(false) }`;
    await share({ name: markup, text, defines: {}, fairness: markup });
    await press(page, "Control+Enter");
    await see(".row", `prints "${markup}`);
    expect(await page.locator("img:not(.cm-widgetBuffer)").count()).toBe(0);
  });

  test("an endless search shows progress and can be stopped, and one that fills its memory is inconclusive", async () => {
    const text = "int a, b;\ninit { do :: a = a * 1103515245 + b :: b = b * a + 1; assert(a != 7 || b != 7) od }";
    await share({ name: "endless.pml", text });
    await press(page, "Control+Enter");
    await see(".figures div", /^[1-9][\d,]*states/);
    await page.getByRole("button", { name: "Stop" }).click();
    await see(".explanation", "the search was cancelled");
    // Less than the page offers, which fills sooner.
    await page.locator(".memory option:checked").evaluate((option) => option.setAttribute("value", "2"));
    await press(page, "Control+Enter");
    await see(".explanation", "the memory limit was reached");
    expect(await texts(page, ".checks .sign:visible")).toEqual(["?", "?"]);
  });
});
