import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { executablePath } from "../chromium";
import { Times } from "./times";

const VISITS = 5;

/** Each visit has a new profile, so nothing is cached, and clicks as soon as there is a button. */
export async function benchPlayground(): Promise<void> {
  const browser = await chromium.launch({ executablePath });
  const times = new Times();
  for (let visit = 0; visit < VISITS; visit++) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await times.record("opening to Lowe's attack", async () => {
      await page.goto(pathToFileURL("dist/playground.html").href);
      await page.click(".primary");
      await page.waitForFunction("document.querySelector('.row.message') !== null");
    });
    await page.close();
  }
  times.print(`The playground in Chromium ${browser.version()}`);
  await browser.close();
}
