import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

export const MODEL_EXTENSIONS = [".pml", ".promela", ".prom", ".spin", ".pnml"];

export function hasModelExtension(path: string): boolean {
  return MODEL_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(extension));
}

/** The models under each folder, in order of name. Any other path is taken for a model, so that reading it says what is wrong. */
export function findModels(paths: readonly string[]): string[] {
  return [...new Map(paths.flatMap(modelsAt).map((path) => [resolve(path), path])).values()];
}

/** Links to folders are not followed, since they can form a cycle. */
function modelsAt(path: string): string[] {
  try {
    return readdirSync(path, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        if (entry.isDirectory()) return modelsAt(join(path, entry.name));
        return hasModelExtension(entry.name) ? [join(path, entry.name)] : [];
      });
  } catch {
    return [path];
  }
}

/** Changes whenever the file is written, replaced, made or removed. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return "unreadable";
  }
}
