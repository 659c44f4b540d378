import { mayBlock } from "../../ir/control-flow";
import type { Expression, Variable } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import type { ProcessInstance } from "../../ir/instance";
import { keyOf } from "../../ir/key";
import type { Transition } from "../../ir/model";
import { visitExpression } from "../../ir/traverse";

/** The distinct parts of these expressions that look at a process's location or local variables from outside. */
export function findRemoteReferences(expressions: readonly Expression[]): Expression[] {
  const found = new Map<string, Expression>();
  for (const expression of expressions) {
    visitExpression(expression, (part) => {
      if (isRemote(part)) found.set(keyOf(part), part);
    });
  }
  return [...found.values()];
}

export function isRemote({ kind }: Expression): boolean {
  return kind === "remoteLabel" || kind === "remoteRead" || kind === "anyProcessAt" || kind === "processQuery";
}

/** Which steps of one process can change the value of a remote reference. */
export class RemoteVisibility {
  /** By location: the references that are true there. */
  private readonly signatures: string[];
  private readonly variables = new Set<Variable>();
  /** The locations at which the process may or may not be enabled, if anything asks that. */
  private readonly undecided = new Set<number>();
  asksIfEnabled = false;

  constructor({ type, processType, pid }: ProcessInstance, references: readonly Expression[]) {
    this.signatures = type.locations.map(() => "");
    references.forEach((reference, index) => {
      if (reference.kind === "anyProcessAt") {
        for (const [at, location] of type.locations.entries()) {
          if (location[reference.mark]) this.signatures[at] += `${index} `;
        }
      }
      if (reference.kind === "processQuery" && (reference.pid.kind !== "constant" || reference.pid.value === pid)) {
        const isEnabled = reference.query === "enabled";
        this.asksIfEnabled ||= isEnabled;
        for (const [at, location] of type.locations.entries()) {
          this.signatures[at] += isEnabled ? `${index} ` : `${index}:${at} `;
          if (isEnabled && (type.provided || mayBlock(location))) this.undecided.add(at);
        }
      }
      if (reference.kind !== "remoteLabel" && reference.kind !== "remoteRead") return;
      if (reference.processType !== processType) return;
      if (reference.pid?.kind === "constant" && reference.pid.value !== pid) return;
      if (reference.kind === "remoteRead") this.variables.add(reference.reference.variable);
      else for (const at of reference.locations) this.signatures[at] += `${index} `;
    });
  }

  isVisible(source: number, { action, target }: Transition): boolean {
    if (action.kind === "exit") return this.signatures[source] !== "" || this.variables.size > 0;
    return (
      this.signatures[source] !== this.signatures[target] ||
      this.undecided.has(source) ||
      this.undecided.has(target) ||
      writtenVariables(action).some((variable) => this.variables.has(variable))
    );
  }
}
