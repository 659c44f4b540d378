import { type Diagnostic, unplacedDiagnostic } from "../../base/diagnostic";
import { type Observed, REFINEMENT_CHECK, type Refinement } from "../../ir/refinement";
import { type LoadResult, loadModel, type ModelInput } from "../load";
import { type Binding, bindGlobals, compact, type Element, globalElements } from "./mapping";
import { Observer } from "./observer";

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
  const concrete = loadModel(implementation);
  const abstract = loadModel(specification);
  const warnings = [...concrete.warnings, ...abstract.warnings];
  const refuse = (errors: Diagnostic[]): RefinementLoad => ({ kind: "refused", errors, warnings });
  if (concrete.kind === "refused" || abstract.kind === "refused") {
    return refuse([concrete, abstract].flatMap((loaded) => (loaded.kind === "refused" ? loaded.errors : [])));
  }

  const complaints = new Set<string>();
  const complain = (message: string): void => void complaints.add(message);
  const bindings = bindGlobals(abstract.model, maps, hide, complain);
  const observer = new Observer(concrete.model, abstract.model);
  // Which names a mapping may borrow from the specification is known only once the implementation is loaded.
  const mapped = bindings.filter((binding) => binding.text !== undefined && !isChannel(binding.element));
  const expressions = mapped.map(({ text = "" }) => observer.readable(text));
  const loaded = mapped.length > 0 ? loadModel({ ...implementation, expressions }) : concrete;
  if (loaded.kind === "refused") return refuse(loaded.errors);

  const values = new Map(mapped.map((binding, index) => [binding, loaded.expressions[index].expression]));
  const namesakes = globalElements(loaded.model);
  const observed = bindings.flatMap((binding): Observed[] => {
    const { element, text = "" } = binding;
    const value = values.get(binding);
    if (value) return [observer.variable(element, value, text)];
    const given = namesakes.get(compact(text) || element.name);
    const mismatch = mismatchOf(binding, given, namesakes);
    if (mismatch !== undefined) complain(mismatch);
    if (mismatch !== undefined || !given) return [];
    return isChannel(element) ? observer.channel(element, given) : [observer.variable(element, given.read, "")];
  });
  if (complaints.size > 0)
    return refuse([...complaints].map((message) => unplacedDiagnostic(specification.path, message)));
  if (observed.length === 0) {
    warnings.push(unplacedDiagnostic(specification.path, "no global is observed, so every run matches"));
  }
  const requested = [...loaded.requested, REFINEMENT_CHECK];
  return { ...loaded, expressions: [], requested, refinement: { specification: abstract.model, observed }, warnings };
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
