// npm runs this before it packs or installs the project, also in the clone that it makes of a git URL.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const run = (command) => execSync(command, { stdio: "inherit" });

// Under `npm install -g URL`, the install that should give the clone its build tools is global too. It leaves them
// out, and puts a link to the clone, which is about to be deleted, in the place of the package's empty folder.
if (process.env.npm_config_global === "true" && basename(process.cwd()).startsWith("git-clone")) {
  const installed = join(execSync("npm root --global", { encoding: "utf8" }).trim(), "whorl");
  if (existsSync(installed) && realpathSync(installed) === process.cwd()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
  if (!existsSync("node_modules")) run("npm ci --global=false --prefix=. --include=dev --ignore-scripts");
}
run("npm run build");
