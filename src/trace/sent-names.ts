import type { Move } from "../compile/stepper/types";
import type { Expression, Variable } from "../ir/expression";
import type { MessageField, Model, Transition } from "../ir/model";

/**
 * Many models send mtype names in fields that they declare as `byte`. This follows such a name from the send that
 * writes it, through the variables that receive it, to the sends that pass it on.
 */
export class SentNames {
  /** For each value, the name under which it last came into that field or variable. */
  private readonly names = new Map<MessageField | Variable, Map<number, string>>();

  constructor(private readonly model: Model) {}

  of(holder: MessageField | Variable, value: number): string | undefined {
    return this.names.get(holder)?.get(value);
  }

  /** `fields` are those of the move's channel, if it uses one. */
  follow({ transition, partner, values }: Move, fields: readonly MessageField[]): void {
    const { action } = transition;
    if (action.kind === "assign" && action.target) this.names.delete(action.target.variable);
    if (action.kind === "send") {
      fields.forEach((field, place) => {
        if (field.type.name === "mtype") return;
        this.set(field, values[place], this.nameOf(action.values[place], values[place]));
      });
    }
    this.receive(partner?.transition ?? transition, values, fields);
  }

  private receive({ action }: Transition, values: readonly number[], fields: readonly MessageField[]): void {
    if (action.kind !== "receive") return;
    fields.forEach((field, place) => {
      const part = action.fields[place];
      if (part?.kind === "store") this.set(part.target.variable, values[place], this.of(field, values[place]));
    });
  }

  private nameOf(sent: Expression | undefined, value: number): string | undefined {
    if (sent?.kind === "read") {
      const { variable } = sent.reference;
      if (variable.type.name !== "mtype") return this.of(variable, value);
      return this.model.mtypes.get(variable.type.subtype ?? "")?.[value - 1];
    }
    return sent?.kind === "constant" ? sent.name : undefined;
  }

  private set(holder: MessageField | Variable, value: number, name: string | undefined): void {
    if (name === undefined) this.names.get(holder)?.delete(value);
    else this.names.set(holder, (this.names.get(holder) ?? new Map()).set(value, name));
  }
}
