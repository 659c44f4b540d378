// `npm run bench:editor` times the language server and the playground. With `-- MODEL...` it times the server on those.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { benchPlayground } from "./playground";
import { benchServer, largeModel } from "./server";

const paths = process.argv.slice(2);
for (const path of paths) await benchServer(resolve(path), readFileSync(path, "utf8"));
if (paths.length === 0) {
  await benchServer(resolve("models/copies.pml"), largeModel());
  await benchPlayground();
}
