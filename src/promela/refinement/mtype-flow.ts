import { checkpoint } from "../../base/limits";
import { entry } from "../../base/memo";
import type { Expression, Reference, ScalarType, Variable } from "../../ir/expression";
import type { Action, ChannelDeclaration, MessageField, Model } from "../../ir/model";
import { actionExpressions, actionTargets, operands, visitExpression } from "../../ir/traverse";
import { scopesOf, storesOf, storingActions } from "../check/stores";

type Holder = Variable | MessageField;
type Format = ChannelDeclaration["fields"];

/** What a value can be on some run. An mtype is called by its subtype, which is "" for the plain one. */
export class Content {
  /** The mtypes whose names it can be. */
  readonly named = new Set<string>();
  /** The mtypes from whose numbers it can be computed. */
  readonly computed = new Set<string>();
  readonly channels = new Set<Format>();
  /** The least positive value that it can have as a plain number. No name has the number 0. */
  leastNumber = Infinity;

  get mtypes(): string[] {
    return [...new Set([...this.named, ...this.computed])];
  }

  /** Tells whether anything was new. */
  add(other: Content): boolean {
    const size = (): number => this.named.size + this.computed.size + this.channels.size;
    const [sizeBefore, leastBefore] = [size(), this.leastNumber];
    for (const mtype of other.named) this.named.add(mtype);
    for (const mtype of other.computed) this.computed.add(mtype);
    for (const format of other.channels) this.channels.add(format);
    this.leastNumber = Math.min(leastBefore, other.leastNumber);
    return size() > sizeBefore || this.leastNumber < leastBefore;
  }
}

const ARITHMETIC = new Set(["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "~"]);

/**
 * Follows mtype names through assignments, parameters and messages, in any order of execution, since a variable's
 * type does not tell whether it holds them. An inclusion-based analysis, as in Andersen's thesis, 1994.
 */
export class MtypeFlow {
  private readonly mtypeOf = new Map<string, string>();
  private readonly contents = new Map<Holder, Content>();
  private readonly readers = new Map<Holder, Set<Action>>();
  private readonly formats = new Set<Format>();
  private readonly indices = new Map<Variable, Content>();
  private readonly pending: Set<Action>;
  private current: Action | undefined;

  constructor(private readonly model: Model) {
    for (const [mtype, names] of model.mtypes) for (const name of names) this.mtypeOf.set(name, mtype);
    for (const { channels } of scopesOf(model)) {
      for (const { variable, fields } of channels) {
        this.formats.add(fields);
        this.held(variable).channels.add(fields);
      }
    }
    const actions = storingActions(model);
    this.pending = new Set(actions);
    for (const action of this.pending) {
      checkpoint();
      this.pending.delete(action);
      this.current = action;
      this.apply(action);
    }
    this.current = undefined;
    for (const action of actions) this.noteIndices(action);
  }

  /** The names of an mtype, in the order of their numbers. */
  namesOf(mtype: string): readonly string[] {
    return this.model.mtypes.get(mtype) ?? [];
  }

  /** The mtypes that select the elements of an array. */
  indexedBy(variable: Variable): string[] {
    return this.indices.get(variable)?.mtypes ?? [];
  }

  of(expression: Expression): Content {
    const content = new Content();
    switch (expression.kind) {
      case "constant": {
        const { name, computedFrom = [], value } = expression;
        for (const source of computedFrom) content.computed.add(this.mtypeOf.get(source) ?? "");
        if (name !== undefined) content.named.add(this.mtypeOf.get(name) ?? "");
        else if (value > 0) content.leastNumber = value;
        return content;
      }
      case "read":
      case "remoteRead":
        return this.held(expression.reference.variable);
      case "messageField":
        return this.received(expression.channel, expression.field);
      case "conditional":
        content.add(this.of(expression.whenTrue));
        content.add(this.of(expression.whenFalse));
        return content;
      default:
        content.leastNumber = 1;
        if ("operator" in expression && ARITHMETIC.has(expression.operator))
          for (const mtype of operands(expression).flatMap((part) => this.of(part).mtypes)) content.computed.add(mtype);
        return content;
    }
  }

  private held(holder: Holder): Content {
    if (this.current) entry(this.readers, holder, () => new Set()).add(this.current);
    return entry(this.contents, holder, () => new Content());
  }

  private fieldsAt(channel: Expression, index: number): MessageField[] {
    const { channels, leastNumber } = this.of(channel);
    return [...(leastNumber < Infinity ? this.formats : channels)].flatMap((fields) => fields[index] ?? []);
  }

  private received(channel: Expression, index: number): Content {
    const content = new Content();
    for (const field of this.fieldsAt(channel, index)) content.add(this.held(field));
    return content;
  }

  private apply(action: Action): void {
    if (action.kind === "send") {
      action.values.forEach((value, index) => {
        for (const field of this.fieldsAt(action.channel, index)) this.store(field, this.of(value));
      });
    } else if (action.kind === "receive") {
      action.fields.forEach((field, index) => {
        if (field.kind === "store") this.store(field.target.variable, this.received(action.channel, index));
      });
    } else {
      for (const [variable, value] of storesOf(action, this.model)) if (value) this.store(variable, this.of(value));
    }
  }

  private store(holder: Holder, value: Content): void {
    if (entry(this.contents, holder, () => new Content()).add(this.asStored(value, holder.type)))
      for (const reader of this.readers.get(holder) ?? []) this.pending.add(reader);
  }

  private asStored(value: Content, { name, subtype = "", bits }: ScalarType): Content {
    const stored = new Content();
    stored.add(value);
    // In an mtype variable any number is the name that `printm` would give it.
    if (
      name === "mtype" &&
      this.model.mtypes.has(subtype) &&
      (value.leastNumber < Infinity || value.computed.size > 0)
    ) {
      stored.named.add(subtype);
      stored.computed.clear();
      stored.leastNumber = Infinity;
    }
    for (const mtype of value.named) if (this.namesOf(mtype).length >= 2 ** bits) stored.computed.add(mtype);
    return stored;
  }

  private noteIndices(action: Action): void {
    const note = ({ variable, indices }: Reference): void => {
      for (const index of indices) entry(this.indices, variable, () => new Content()).add(this.of(index));
    };
    actionTargets(action).forEach(note);
    for (const whole of actionExpressions(action))
      visitExpression(whole, (part) => "reference" in part && note(part.reference));
  }
}
