import type { Expression, ScalarType } from "../../ir/expression";
import type { Model } from "../../ir/model";
import type { Observed } from "../../ir/refinement";
import type { Element } from "./mapping";

/** An mtype that only one of the models declares has, in the other, its own number plus this. */
const FOREIGN = 256;
const IDENTIFIER = /(?<![\w.@'])[A-Za-z_]\w*/g;
const TRUTH_NAMES = new Map([
  [0, "false"],
  [1, "true"],
]);

/** Pairs values of the two models. They number their mtypes as they please, so those are compared by name. */
export class Observer {
  private readonly mtypeNames: ReadonlySet<string>;
  /** The specification's mtypes whose names mean nothing to the implementation. */
  private readonly borrowed: ReadonlyMap<string, number>;

  constructor(
    private readonly implementation: Model,
    private readonly specification: Model,
  ) {
    const own = [...implementation.mtypes.values()].flat();
    const taken = new Set([...own, ...implementation.globals.variables.map(({ path }) => path[0].name)]);
    const offered = [...specification.mtypes.values()].flatMap((names) =>
      names.map((name, index): [string, number] => [name, FOREIGN + index + 1]),
    );
    this.borrowed = new Map(offered.filter(([name]) => !taken.has(name)));
    this.mtypeNames = new Set([...own, ...this.borrowed.keys()]);
  }

  /** A mapping's text as the implementation can read it. */
  readable(text: string): string {
    return text.replace(IDENTIFIER, (name) => String(this.borrowed.get(name) ?? name));
  }

  /** `text` is the mapping, or empty for a namesake. */
  variable({ name, variable: { type }, read }: Element, implementation: Expression, text: string): Observed {
    const namesMtype = text.match(IDENTIFIER)?.some((word) => this.mtypeNames.has(word));
    const given = typeOf(implementation) ?? (namesMtype ? type : undefined);
    return { ...this.pair(name, read, type, implementation, given), label: text ? `spec.${name}` : name };
  }

  /** The length of a buffered channel, and each field of each message that the specification's can hold. */
  channel(wanted: Element, given: Element): Observed[] {
    const length = (channel: Expression): Expression => ({ kind: "channelStatus", query: "len", channel });
    const observed = [this.pair(`len(${wanted.name})`, length(wanted.read), undefined, length(given.read), undefined)];
    const { capacity = 0, fields = [] } = wanted.channel ?? {};
    for (let message = 0; message < capacity; message++) {
      fields.forEach(({ type }, field) => {
        const name = `${wanted.name}[${message}]${fields.length > 1 ? `[${field}]` : ""}`;
        const read = (channel: Expression): Expression => ({ kind: "messageField", channel, message, field });
        observed.push(this.pair(name, read(wanted.read), type, read(given.read), given.channel?.fields[field].type));
      });
    }
    return observed;
  }

  private pair(
    name: string,
    specification: Expression,
    wanted: ScalarType | undefined,
    implementation: Expression,
    given: ScalarType | undefined,
  ): Observed {
    const renumbered = new Map<number, number>();
    const valueNames = new Map(wanted?.name === "bool" ? TRUTH_NAMES : []);
    const names = wanted?.name === "mtype" ? (this.specification.mtypes.get(wanted.subtype ?? "") ?? []) : [];
    names.forEach((mtype, index) => {
      valueNames.set(index + 1, mtype);
      renumbered.set(FOREIGN + index + 1, index + 1);
    });
    const comparesNames = wanted?.name === "mtype" && given?.name === "mtype";
    (comparesNames ? this.implementation.mtypes.get(given.subtype ?? "") : [])?.forEach((mtype, index) => {
      const value = names.indexOf(mtype) + 1 || FOREIGN + index + 1;
      renumbered.set(index + 1, value);
      valueNames.set(value, mtype);
    });
    return { name, specification, implementation, renumbered, valueNames };
  }
}

/** The type of the variable whose value an expression passes on, if any. */
function typeOf(expression: Expression): ScalarType | undefined {
  if (expression.kind === "read" || expression.kind === "remoteRead") return expression.reference.variable.type;
  return expression.kind === "conditional" ? (typeOf(expression.whenTrue) ?? typeOf(expression.whenFalse)) : undefined;
}
