import { entry } from "../../base/memo";
import type { Problems } from "../../base/problems";
import type { Name } from "../syntax/ast";
import type { ControlNode } from "./control-graph";

interface Label {
  readonly name: Name;
  readonly node: ControlNode;
  /** Among the labels of its body. */
  readonly position: number;
}

/** The labels of one body in text order, in which those of any block and its inner blocks are adjacent. */
interface BodyLabels {
  readonly byName: Map<string, Label[]>;
  count: number;
}

/** How many of the labels come before the position. */
function countBefore(labels: readonly Label[], position: number): number {
  let [low, high] = [0, labels.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (labels[middle].position < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The labels between one pair of braces. Each call of an inline has its own, and its jumps find those first. */
export class Labels {
  private readonly own = new Map<string, Label>();
  private readonly body: BodyLabels;
  /** The positions of the labels here and in the blocks inside. */
  private start = Infinity;
  private end = 0;

  constructor(
    private readonly outer?: Labels,
    private readonly isInline = false,
  ) {
    this.body = outer?.body ?? { byName: new Map(), count: 0 };
  }

  declare(name: Name, node: ControlNode, problems: Problems): void {
    for (const scope of this.outwards()) {
      const first = scope.own.get(name.text);
      if (first) problems.duplicate("the label", name, first.name.span);
      if (first || scope.isInline) break;
    }
    const label = { name, node, position: this.body.count++ };
    this.own.set(name.text, label);
    entry(this.body.byName, name.text, () => []).push(label);
    for (const scope of this.outwards()) {
      scope.start = Math.min(scope.start, label.position);
      scope.end = this.body.count;
    }
  }

  /** Call it where the jump stands, and its result once the body has been read. */
  target(name: Name, problems: Problems): () => ControlNode | undefined {
    const isAhead = this.lastWithin(name).length === 0;
    return () => this.resolve(name, isAhead, problems);
  }

  /** A label in an enclosing block, or else the last one in the nearest other block. */
  private resolve(name: Name, isAhead: boolean, problems: Problems): ControlNode | undefined {
    const scopes = [...this.outwards()];
    const enclosing = scopes.find(({ own }) => own.has(name.text))?.own.get(name.text);
    if (enclosing) return enclosing.node;
    const nearest = scopes.find((scope) => scope.lastWithin(name).length > 0);
    if (!nearest)
      return problems.unknown(name, `there is no label '${name.text}' in this body`, this.body.byName.keys());
    const [label, earlier] = nearest.lastWithin(name);
    if (earlier) {
      const message = `several blocks have a label '${name.text}', and this jump is in none of them`;
      const related = { span: label.name.span, message: "the last one" };
      // SPIN refuses a jump that comes before them in a block around them. For any other it takes the last.
      if (isAhead && nearest === this) problems.error(name.span, message, related);
      else problems.warn(name.span, `${message}; as in SPIN, it goes to the last`, related);
    }
    return label.node;
  }

  /** The last two labels of that name here or in a block inside, the later one first. */
  private lastWithin({ text }: Name): Label[] {
    const labels = this.body.byName.get(text) ?? [];
    const end = countBefore(labels, this.end);
    return labels.slice(Math.max(countBefore(labels, this.start), end - 2), end).reverse();
  }

  private *outwards(): Iterable<Labels> {
    for (let scope: Labels | undefined = this; scope; scope = scope.outer) yield scope;
  }
}
