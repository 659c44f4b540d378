import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser that the tests and the benchmark drive, if there is one on the PATH. */
export const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((directory) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(directory, name)))
  .find(existsSync);
