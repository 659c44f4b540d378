import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licences of the packages that these inputs of a bundle belong to. */
export function noticesFor(inputs) {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    if (files.length === 0 && !license) throw new Error(`${name} is bundled but has no licence`);
    if (files.length === 0) return `===== ${name} ${version} =====\n\nBy ${author}, under the ${license} licence.`;
    return [`===== ${name} ${version} =====`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join(
      "\n\n",
    );
  });
  return notices.join("\n\n");
}
