export interface Example {
  readonly title: string;
  readonly name: string;
  readonly text: string;
}

/** What scripts/editor-bundles.mjs puts into the page beside this script. */
interface BuiltData {
  readonly version: string;
  readonly worker: string;
  readonly examples: readonly Example[];
}

export const DATA: BuiltData = JSON.parse(document.getElementById("data")?.textContent ?? "");
