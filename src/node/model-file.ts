import { includeReader, loadModelSource, type ReadOptions } from "../library/model-source";
import type { LoadResult } from "../promela/load";
import { readTextFile } from "./text-file";

const FILES = { readText: readTextFile };

export const readIncluded = includeReader(FILES);

export function loadModelFile(file: string, options: ReadOptions): LoadResult {
  return loadModelSource(FILES, { file }, options);
}
