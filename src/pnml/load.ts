import type { Diagnostic } from "../base/diagnostic";
import { Problems } from "../base/problems";
import { type SourceFile, sourceFile } from "../base/span";
import type { Model, Property } from "../ir/model";
import { netModel } from "../ir/net-model";
import { readContestFile } from "./contest";
import { readNet } from "./read-net";
import { type NetFormula, Vocabulary } from "./vocabulary";

export interface NetInput extends SourceFile {
  readonly ltl?: readonly string[];
  readonly ctl?: readonly string[];
  /** A property file of the Model Checking Contest. */
  readonly formulas?: SourceFile;
}

/** Reads a formula that the user has written. */
export type FormulaSyntax = (
  file: SourceFile,
  logic: "ltl" | "ctl",
  vocabulary: Vocabulary,
  problems: Problems,
) => NetFormula | undefined;

export type NetLoad = { readonly warnings: Diagnostic[] } & (
  | { readonly kind: "loaded"; readonly model: Model; readonly requested: string[] }
  | { readonly kind: "refused"; readonly errors: Diagnostic[] }
);

/** No Promela text begins with `<`. */
export function isNet({ path, text }: SourceFile): boolean {
  return /^\s*</.test(text) || /\.(pnml|xml)$/i.test(path);
}

/** From PNML to the intermediate representation. */
export function loadNet(input: NetInput, syntax: FormulaSyntax): NetLoad {
  const problems = new Problems();
  const model = problems.attempt((): Model | undefined => {
    const file = sourceFile(input.path, input.text);
    const read = readNet(file, problems);
    if (problems.failed) return undefined;
    const vocabulary = new Vocabulary(read, problems);
    const transitions = read.origins.map((origin) => ({
      text: vocabulary.transitions.labels[origin],
      span: read.transitions[origin].span,
    }));
    const bare = netModel(read.net, { files: [file], places: vocabulary.places.labels, transitions });
    const written = (["ltl", "ctl"] as const).flatMap((logic) =>
      (input[logic] ?? []).flatMap((given, position): Property[] => {
        const source = sourceFile(`--${logic}`, given);
        const formula = syntax(source, logic, vocabulary, problems);
        const word = {
          text: source.text.trim().replace(/\s+/g, " "),
          span: { file: source, start: 0, end: source.text.length },
        };
        return formula ? [vocabulary.property(bare, logic, `${logic}:formula-${position + 1}`, word, formula)] : [];
      }),
    );
    const contest = input.formulas && sourceFile(input.formulas.path, input.formulas.text);
    return {
      ...bare,
      properties: [...written, ...(contest ? readContestFile(contest, bare, vocabulary, problems) : [])],
    };
  });
  const { errors, warnings } = problems;
  if (!model) return { kind: "refused", errors, warnings };
  return { kind: "loaded", model, requested: model.properties.map(({ check }) => check), warnings };
}
