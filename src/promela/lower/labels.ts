import type { Problems } from "../problems";
import type { Name } from "../syntax/ast";
import type { ControlNode } from "./control-graph";

interface Label {
  readonly name: Name;
  readonly node: ControlNode;
  /** The one before it with the same name, in another block. */
  readonly earlier?: Label;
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
    this.own.set(name.text, { name, node });
    for (const scope of this.outwards())
      scope.within.set(name.text, { name, node, earlier: scope.within.get(name.text) });
  }

  /** Call it where the jump stands, and its result once the body has been read. */
  target(name: Name, problems: Problems): () => ControlNode | undefined {
    const isAhead = !this.within.has(name.text);
    return () => this.resolve(name, isAhead, problems);
  }

  /** A label in an enclosing block, or else the one in the nearest other block. */
  private resolve(name: Name, isAhead: boolean, problems: Problems): ControlNode | undefined {
    const scopes = [...this.outwards()];
    const label =
      scopes.find(({ own }) => own.has(name.text))?.own.get(name.text) ??
      scopes.find(({ within }) => within.has(name.text))?.within.get(name.text);
    if (label?.earlier) {
      const message = `several blocks have a label '${name.text}', and this jump is in none of them`;
      const related = { span: label.name.span, message: "the last one" };
      // SPIN refuses a jump that comes before them in a block around them. For any other it takes the last.
      if (isAhead && this.within.get(name.text)?.earlier) problems.error(name.span, message, related);
      else problems.warn(name.span, `${message}; as in SPIN, it goes to the last`, related);
    }
    const known = scopes[scopes.length - 1].within.keys();
    return label?.node ?? problems.unknown(name, `there is no label '${name.text}' in this body`, known);
  }

  private *outwards(): Iterable<Labels> {
    for (let scope: Labels | undefined = this; scope; scope = scope.outer) yield scope;
  }
}
