import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licences of the packages that these inputs of a bundle belong to. */
export function noticesFor(inputs) {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const own = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    // For a package that leaves its licence out, the one from its repository must be kept here.
    const files = own.length > 0 ? own.map((file) => join(folder, file)) : [`scripts/licences/${name}.txt`];
    return [`===== ${name} ${version} =====`, ...files.map((file) => readFileSync(file, "utf8"))].join("\n\n");
  });
  return notices.join("\n\n");
}
