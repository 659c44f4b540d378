import type { Problems } from "../problems";
import type { Name } from "../syntax/ast";
import type { ControlNode } from "./control-graph";

interface Label {
  readonly name: Name;
  readonly node: ControlNode;
}

/** The labels between one pair of braces. Each call of an inline has its own, and its jumps find those first. */
export class Labels {
  private readonly own = new Map<string, Label>();
  /** The latest label of each name here or in a block inside. */
  private readonly within = new Map<string, Label>();

  constructor(
    private readonly outer?: Labels,
    private readonly isInline = false,
  ) {}

  declare(name: Name, node: ControlNode, problems: Problems): void {
    for (const scope of this.outwards()) {
      const first = scope.own.get(name.text);
      if (first) problems.duplicate("the label", name, first.name.span);
      if (first || scope.isInline) break;
    }
    const label = { name, node };
    this.own.set(name.text, label);
    for (const scope of this.outwards()) scope.within.set(name.text, label);
  }

  /** A label in an enclosing block, or else the one in the nearest other block. */
  resolve(name: Name, problems: Problems): ControlNode | undefined {
    const scopes = [...this.outwards()];
    const label =
      scopes.find(({ own }) => own.has(name.text))?.own.get(name.text) ??
      scopes.find(({ within }) => within.has(name.text))?.within.get(name.text);
    const known = scopes[scopes.length - 1].within.keys();
    return label?.node ?? problems.unknown(name, `there is no label '${name.text}' in this body`, known);
  }

  private *outwards(): Iterable<Labels> {
    for (let scope: Labels | undefined = this; scope; scope = scope.outer) yield scope;
  }
}
