import { checkpoint } from "../../base/limits";
import { didYouMean } from "../../base/suggest";
import { type Expression, elementCount, elementName, elementReference, type Variable } from "../../ir/expression";
import type { ChannelDeclaration, Model } from "../../ir/model";

/** A scalar global, or one element of an array or structure. */
export interface Element {
  readonly name: string;
  readonly variable: Variable;
  readonly read: Expression;
  /** The channel that the element holds from the start. */
  readonly channel?: ChannelDeclaration;
}

/** An element of the specification, and the text that gives its value: none for the implementation's namesake. */
export interface Binding {
  readonly element: Element;
  readonly text?: string;
  /** It is paired as a part of its array or structure, or with its namesake, rather than by a mapping of its own. */
  readonly byPosition?: boolean;
}

const NAME = /^[A-Za-z_]\w*(\[\d+\]|\.[A-Za-z_]\w*)*$/;

export function globalElements(model: Model): Map<string, Element> {
  const elements = new Map<string, Element>();
  const channels = new Map(model.globals.channels.map((one) => [elementName(one.variable, one.element), one]));
  for (const variable of model.globals.variables) {
    for (let number = 0; number < elementCount(variable); number++) {
      checkpoint();
      const name = elementName(variable, number);
      const read: Expression = { kind: "read", reference: elementReference(variable, number) };
      elements.set(name, { name, variable, read, channel: channels.get(name) });
    }
  }
  return elements;
}

export function compact(text: string): string {
  return text.replace(/\s+/g, "");
}

/** An element's name, then those of the structures and arrays that hold it, from the inside out. */
function enclosingNames(name: string): string[] {
  return [name, ...[...name.matchAll(/[.[]/g)].map(({ index }) => name.slice(0, index)).reverse()];
}

/**
 * Applies `--map` and `--hide` to the specification's globals. Either may name a whole array or structure, and the
 * most specific name wins. A rendezvous channel holds nothing to observe.
 */
export function bindGlobals(
  specification: Model,
  maps: readonly string[],
  hide: readonly string[],
  complain: (message: string) => void,
): Binding[] {
  const elements = [...globalElements(specification).values()];
  const names = new Set(elements.flatMap(({ name }) => enclosingNames(name)));
  /** Undefined hides. */
  const rules = new Map<string, string | undefined>();
  const addRule = (option: string, name: string, text: string | undefined): void => {
    if (!names.has(name))
      complain(`${option}: the specification has no global '${name}'${didYouMean(name, [...names])}`);
    else if (rules.has(name) && rules.get(name) !== text) complain(`${option}: '${name}' is already mapped or hidden`);
    else rules.set(name, text);
  };
  for (const map of maps) {
    const [, name, text] = /^([^=]+)=(?!=)\s*(\S.*)$/s.exec(map) ?? [];
    if (name === undefined) complain(`--map '${map}': expected 'specificationVariable = expression'`);
    else addRule("--map", compact(name), text.trimEnd());
  }
  for (const name of hide.flatMap((list) => list.split(","))) addRule("--hide", compact(name), undefined);

  return elements.flatMap((element): Binding[] => {
    if (element.channel?.capacity === 0) return [];
    const target = enclosingNames(element.name).find((name) => rules.has(name));
    if (target === undefined) return [{ element, byPosition: true }];
    const text = rules.get(target);
    if (text === undefined) return [];
    if (target === element.name) return [{ element, text }];
    if (NAME.test(compact(text)))
      return [{ element, text: compact(text) + element.name.slice(target.length), byPosition: true }];
    complain(`--map: '${target}' has several parts; map it to a variable of the same shape, or map each part`);
    return [];
  });
}
