import { type Diagnostic, isInFile } from "../../base/diagnostic";
import type { Position } from "../../base/span";
import { printable } from "../text/terminal";
import { type Case, titleOf } from "./cases";

function escaped(text: string, special: RegExp): string {
  return printable(text).replace(special, encodeURIComponent);
}

/** Workflow commands, which GitHub Actions shows beside the lines that they name. */
export function annotationLines(
  cases: readonly Case[],
  warnings: readonly Diagnostic[],
  pathInRepository: (path: string) => string,
): string[] {
  const annotation = (level: string, title: string, message: string, place: Position): string => {
    const { file, line, column: col } = place;
    const properties = Object.entries({ ...(isInFile(place) && { file: pathInRepository(file), line, col }), title })
      .filter(([, value]) => value !== 0)
      .map(([key, value]) => `${key}=${escaped(String(value), /[%:,]/g)}`);
    return `::${level} ${properties.join(",")}::${escaped(message, /%/g)}`;
  };
  return [
    ...cases
      .filter(({ status }) => status !== "passed")
      .map((item) => annotation("error", `Whorl ${titleOf(item)}`, item.message, item.place)),
    ...warnings.map((warning) => annotation("warning", "Whorl", warning.message, warning)),
  ];
}
