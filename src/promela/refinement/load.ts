import { type Diagnostic, unplacedDiagnostic } from "../../base/diagnostic";
import { MAX_ERRORS, MAX_WARNINGS } from "../../base/problems";
import { type Observed, REFINEMENT_CHECK, type Refinement } from "../../ir/refinement";
import { type LoadResult, loadModel, type ModelInput } from "../load";
import { type Binding, bindGlobals, compact, type Element, globalElements } from "./mapping";
import { namesToLend, Observer } from "./observer";

export interface RefinementInput {
  readonly implementation: ModelInput;
  readonly specification: ModelInput;
  /** Each of the form `specificationVariable = expression`. */
  readonly maps?: readonly string[];
  /** Globals of the specification that are not observed. */
  readonly hide?: readonly string[];
}

/** The implementation, as `loadModel` gives it, with the check "refinement" among those requested. */
export type RefinementLoad =
  | (Extract<LoadResult, { kind: "loaded" }> & { readonly refinement?: Refinement })
  | Extract<LoadResult, { kind: "refused" }>;

/** Loads both models, and says for each global of the specification what gives its value. */
export function loadRefinement({
  implementation,
  specification,
  maps = [],
  hide = [],
}: RefinementInput): RefinementLoad {
  const complaints = new Set<string>();
  const cautions = new Set<string>();
  const complain = (message: string): void => void complaints.add(message);
  const abstract = loadModel(specification);
  const bindings = abstract.kind === "loaded" ? bindGlobals(abstract.model, maps, hide, complain) : [];
  const mapped = bindings.filter((binding) => binding.text !== undefined && !isChannel(binding.element));
  const loaded = loadModel({
    ...implementation,
    expressions: mapped.map(({ text = "" }) => text),
    lentNames: abstract.kind === "loaded" ? namesToLend(abstract.model) : undefined,
  });
  const warnings = [...loaded.warnings, ...abstract.warnings];
  const refuse = (errors: Diagnostic[]): RefinementLoad => ({ kind: "refused", errors, warnings });
  if (loaded.kind === "refused" || abstract.kind === "refused") {
    return refuse([loaded, abstract].flatMap((one) => (one.kind === "refused" ? one.errors : [])));
  }

  const remarks = { refuse: complain, warn: (message: string) => void cautions.add(message) };
  const observer = new Observer(loaded.model, abstract.model, loaded.macros ?? new Map(), remarks);
  const values = new Map(mapped.map((binding, index) => [binding, loaded.expressions[index].expression]));
  const namesakes = globalElements(loaded.model);
  const observed = bindings.flatMap((binding): Observed[] => {
    const { element, text = "" } = binding;
    const value = values.get(binding);
    if (value) return [observer.variable(binding, value)];
    const given = namesakes.get(compact(text) || element.name);
    const mismatch = mismatchOf(binding, given, namesakes);
    if (mismatch !== undefined) complain(mismatch);
    if (mismatch !== undefined || !given) return [];
    return isChannel(element) ? observer.channel(binding, given) : [observer.variable(binding, given.read)];
  });
  const placed = (messages: ReadonlySet<string>, most: number): Diagnostic[] =>
    [...messages].slice(0, most).map((message) => unplacedDiagnostic(specification.path, message));
  if (complaints.size > 0) return refuse(placed(complaints, MAX_ERRORS));
  if (observed.length === 0) cautions.add("no global is observed, so every run matches");
  warnings.push(...placed(cautions, MAX_WARNINGS));
  const requested = [...loaded.requested, REFINEMENT_CHECK];
  const unusedDefines = new Map(
    [...(loaded.unusedDefines ?? [])].filter(([name]) => abstract.unusedDefines?.has(name)),
  );
  return {
    ...loaded,
    expressions: [],
    unusedDefines,
    requested,
    refinement: { specification: abstract.model, observed },
    warnings,
  };
}

function isChannel({ variable }: Element): boolean {
  return variable.type.name === "chan";
}

/** Why an element of the implementation cannot stand for that of the specification. */
function mismatchOf(
  { element, text }: Binding,
  given: Element | undefined,
  namesakes: ReadonlyMap<string, Element>,
): string | undefined {
  const root = element.variable.path[0].name;
  // An array that is missing altogether gets one message, not one for each element.
  const name = given || namesakes.has(`${root}[0]`) || element.variable.path.length > 1 ? element.name : root;
  const hideIt = `leave it out with --hide '${name}'`;
  if (!isChannel(element)) {
    if (given && !isChannel(given)) return undefined;
    return `the implementation has no variable '${name}': give its value with --map '${name} = ...', or ${hideIt}`;
  }
  if (!element.channel) return `'${name}' refers to channels, which two models number apart: ${hideIt}`;
  if (!given?.channel) {
    return `the implementation declares no channel '${text ?? name}': name one with --map '${name} = ...', or ${hideIt}`;
  }
  if (given.channel.fields.length === element.channel.fields.length) return undefined;
  return `the messages of '${name}' have a different number of fields in the implementation: ${hideIt}`;
}
