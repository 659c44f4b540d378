import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { executablePath } from "../../tools/chromium";

/** Under CI a missing browser is a failure. */
export const skipsBrowser = !executablePath && !process.env.CI;

/** Gives a function that opens a file at 1280 by 800. A test fails if its page logs, throws or loads anything. */
export function useBrowser(): (path: string) => Promise<Page> {
  let browser: Browser;
  let page: Page;
  const faults: string[] = [];
  beforeAll(async () => {
    if (!executablePath) throw new Error("Chromium is not on the PATH");
    browser = await chromium.launch({ executablePath });
    page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 } });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => {
      if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) faults.push(request.url());
    });
  }, 120_000);
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => browser?.close(), 60_000);
  return async (path) => {
    await page.goto(pathToFileURL(path).href);
    return page;
  };
}

export function texts(page: Page, selector: string): Promise<string[]> {
  return page.locator(selector).allTextContents();
}

export async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** For each match, whether all of its text is on the screen, and not cut off by a pane around it. */
export function areInSight(page: Page, selector: string): Promise<boolean[]> {
  return page.locator(selector).evaluateAll((parts) =>
    parts.map((part) => {
      const range = part.ownerDocument.createRange();
      range.selectNodeContents(part);
      const text = range.getBoundingClientRect();
      for (let outer = part.parentElement; outer; outer = outer.parentElement) {
        const { left, right, top, bottom } = outer.getBoundingClientRect();
        const clips = outer.matches("html") || getComputedStyle(outer).overflow !== "visible";
        if (clips && (text.left < left || text.right > right || text.top < top || text.bottom > bottom)) return false;
      }
      return text.width > 0;
    }),
  );
}
