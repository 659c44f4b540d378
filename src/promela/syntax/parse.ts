import type { Diagnostic } from "../../base/diagnostic";
import { Problems } from "../../base/problems";
import type { SourceFile } from "../../base/span";
import { sourceFile } from "../../base/span";
import { type IncludeAccess, Preprocessor } from "../preprocess/preprocessor";
import { limitedSourceFile } from "../preprocess/tokenize";
import type { Formula, Program } from "./ast";
import type { Logic } from "./formula";
import { readFormula, readModel } from "./reader";

export interface ProgramSource extends IncludeAccess {
  readonly path: string;
  readonly text: string;
  /** As after `-D`: `NAME` or `NAME=VALUE`. */
  readonly defines: readonly string[];
  /** Formulas and expressions from the command line. They see the macros and names that the model ends with. */
  readonly ltl: readonly string[];
  readonly ctl: readonly string[];
  readonly expressions: readonly string[];
}

export interface ParsedProgram {
  /** Absent exactly when there are errors. */
  readonly program: Program | undefined;
  /** The main file first, then what it includes. */
  readonly files: readonly SourceFile[];
  readonly macros: ReadonlyMap<string, string>;
  readonly unusedDefines: ReadonlyMap<string, Diagnostic>;
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

export function parseProgram(source: ProgramSource): ParsedProgram {
  const problems = new Problems();
  const preprocessor = new Preprocessor(source, problems);
  const program = problems.attempt((): Program | undefined => {
    for (const definition of source.defines) preprocessor.predefine(definition);
    const tokens = preprocessor.run(limitedSourceFile(source.path, source.text));
    // What a faulty directive or macro call leaves behind would only yield misleading errors.
    if (problems.failed) return undefined;
    const { names, ...model } = readModel(tokens, problems);
    const read = (texts: readonly string[], path: string, logic?: Logic): Formula[] =>
      texts.flatMap((text) => {
        const file = sourceFile(path, text);
        return readFormula(file, preprocessor.expandText(file), logic, names, problems) ?? [];
      });
    const ltl = read(source.ltl, "--ltl", "ltl");
    const ctl = read(source.ctl, "--ctl", "ctl");
    return { ...model, requested: { ltl, ctl, expressions: read(source.expressions, "--map") } };
  });
  const { errors, warnings } = problems;
  return {
    program,
    files: [...preprocessor.files.values()],
    macros: preprocessor.macroTexts(),
    unusedDefines: preprocessor.unusedDefines(),
    errors,
    warnings,
  };
}
