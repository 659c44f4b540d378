import { statementPosition } from "../base/span";
import type { Actor, Snapshot } from "../compile/stepper/types";
import { elementName, type ScalarType } from "../ir/expression";
import type { Model, ProcessType } from "../ir/model";
import { SentNames } from "./sent-names";
import type { Statement } from "./trace";

export function statementOf({ pid, type, transition }: Actor): Statement {
  const { file, line } = statementPosition(transition.span);
  return { pid, process: type.name, file, line, text: transition.action.kind === "exit" ? "(exits)" : transition.text };
}

/** Turns the numbers of a state back into the names that the model gave them. */
export class Names {
  readonly sent: SentNames;
  private readonly singletons: ReadonlySet<ProcessType>;

  constructor(private readonly model: Model) {
    this.sent = new SentNames(model);
    const started = new Set(
      model.processTypes.flatMap(({ transitions }) =>
        transitions.flatMap(({ action }) => (action.kind === "run" ? [action.processType] : [])),
      ),
    );
    const initially = (index: number): number =>
      model.initialProcesses.filter(({ processType }) => processType === index).length;
    this.singletons = new Set(model.processTypes.filter((_, index) => !started.has(index) && initially(index) === 1));
  }

  value(value: number, type: ScalarType, state: Snapshot): string {
    switch (type.name) {
      case "bool":
        return value === 0 ? "false" : "true";
      case "mtype":
        return mtypeName(this.model, value, type.subtype);
      case "chan":
        return this.channel(value, state);
      default:
        return String(value);
    }
  }

  /** A local name as a remote reference writes it: `Server:reply`, or `Client[2]:reply` if there can be several. */
  local(name: string, pid: number, state: Snapshot): string {
    const { type } = state.processes[pid];
    return this.singletons.has(type) ? `${type.name}:${name}` : `${type.name}[${pid}]:${name}`;
  }

  channel(number: number, state: Snapshot): string {
    const channel = state.channels[number - 1];
    if (!channel) return number === 0 ? "unset" : `channel ${number}`;
    const name = elementName(channel.declaration.variable, channel.declaration.element);
    return channel.owner === undefined ? name : this.local(name, channel.owner, state);
  }

  /** Such as `msg1, bob, {key: keyB, nonce: nonceA}`. */
  message(number: number, values: readonly number[], state: Snapshot): string {
    const { fields } = state.channels[number - 1].declaration;
    const parts = fields.map(({ type, position, member }, index) => {
      const value = this.sent.of(fields[index], values[index]) ?? this.value(values[index], type, state);
      if (member === undefined) return value;
      const opening = fields[index - 1]?.position === position ? "" : "{";
      const closing = fields[index + 1]?.position === position ? "" : "}";
      return `${opening}${member}: ${value}${closing}`;
    });
    return parts.join(", ");
  }

  /** The messages in a channel, oldest first. */
  content(number: number, state: Snapshot): string {
    const { messages } = state.channels[number - 1];
    return messages.map((values) => `[${this.message(number, values, state)}]`).join(" ") || "empty";
  }
}

export function mtypeName(model: Model, value: number, subtype = ""): string {
  return model.mtypes.get(subtype)?.[value - 1] ?? String(value);
}
