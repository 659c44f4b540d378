import { entry } from "../../base/memo";
import { Liveness } from "../../compile/simplify/liveness";
import type { Expression, Variable } from "../../ir/expression";
import { writtenVariables } from "../../ir/inputs";
import type { Model, ProcessType } from "../../ir/model";
import { Partition } from "../partition";
import { settledSteps } from "./population";

/** A place in the text. Properties have none. */
export interface Point {
  readonly type: ProcessType;
  readonly location: number;
}

export function channelVariable(expression: Expression): Variable | undefined {
  if (expression.kind === "conditional") return channelVariable(expression.whenTrue);
  const isChannel = expression.kind === "read" && expression.reference.variable.type.name === "chan";
  return isChannel ? expression.reference.variable : undefined;
}

/** Gives a name to each thing that holds values of one meaning: a use of a variable, or a field of some channels. */
export class Holders {
  /** The uses of a variable that one value can reach, so that a counter can serve loops over different things. */
  private readonly webs = new Partition<string>();
  /** The variables and message fields between which channels are passed. */
  private readonly channels = new Partition<string>();
  private readonly live = new Map<ProcessType, Map<number, Variable[]>>();
  /** The variables that are 0 while they are dead, by the type that resets them. */
  private readonly resetBy = new Map<Variable, ProcessType>();

  constructor(
    private readonly model: Model,
    types: readonly ProcessType[],
  ) {
    for (const type of types)
      for (const { resets = [] } of type.transitions) for (const one of resets) this.resetBy.set(one, type);
    for (const type of types) this.joinUses(type);
    while (this.joinChannels());
  }

  /** The type whose location tells whether the variable is in use, if there is one. */
  userOf(variable: Variable): ProcessType | undefined {
    return this.resetBy.get(variable);
  }

  isLive(variable: Variable, { type, location }: Point): boolean {
    return this.live.get(type)?.get(location)?.includes(variable) ?? false;
  }

  ofValue(variable: Variable, point?: Point): string {
    if (variable.type.name === "chan") return this.channels.find(`v${variable.id}`);
    return point && this.isSplit(variable) ? this.webs.find(this.use(variable, point)) : `v${variable.id}`;
  }

  ofField(channel: Variable, field: number): string {
    return this.channels.find(`${this.ofValue(channel)}.${field}`);
  }

  private isSplit(variable: Variable): boolean {
    return this.resetBy.has(variable) || this.model.unstored?.get(variable) === "scratch";
  }

  private use({ id }: Variable, { type, location }: Point): string {
    return `v${id} ${type.name} ${location}`;
  }

  private joinUses(type: ProcessType): void {
    const liveness = new Liveness(type, (variable) => this.model.unstored?.get(variable) !== "dropped");
    const live = entry(this.live, type, () => new Map<number, Variable[]>());
    const liveAt = (location: number): Variable[] => entry(live, location, () => liveness.liveAtAny([location]));
    for (const [location, { action, target }] of settledSteps(type)) {
      const overwritten = writtenVariables(action).filter(({ dimensions }) => dimensions.length === 0);
      liveAt(location);
      for (const variable of liveAt(target)) {
        if (!this.isSplit(variable) || overwritten.includes(variable)) continue;
        this.webs.join(this.use(variable, { type, location }), this.use(variable, { type, location: target }));
      }
    }
  }

  /** Whether anything changed. */
  private joinChannels(): boolean {
    const { globals, processTypes } = this.model;
    let hasChanged = false;
    const join = (holder: string, variable: Variable | undefined): void => {
      if (variable?.type.name === "chan" && this.channels.join(holder, this.ofValue(variable))) hasChanged = true;
    };
    const assign = (target: Variable, value: Expression): void => {
      if (target.type.name === "chan") join(this.ofValue(target), channelVariable(value));
    };
    const actions = processTypes.flatMap(({ transitions }) => transitions.map(({ action }) => action));
    const initializers = [globals, ...processTypes.map(({ locals }) => locals)].flatMap((scope) => scope.initializers);
    for (const action of [...actions, { kind: "initialize", initializers } as const]) {
      const channel = "channel" in action ? channelVariable(action.channel) : undefined;
      if (action.kind === "assign" && action.target) assign(action.target.variable, action.value);
      else if (action.kind === "initialize")
        for (const { variable, values } of action.initializers) assign(variable, values[0]);
      else if (action.kind === "run") {
        for (const [at, { variable }] of processTypes[action.processType].parameters.entries())
          assign(variable, action.arguments[at]);
      } else if (action.kind === "send" && channel) {
        for (const [at, value] of action.values.entries()) join(this.ofField(channel, at), channelVariable(value));
      } else if (action.kind === "receive" && channel) {
        for (const [at, field] of action.fields.entries())
          if (field.kind === "store") join(this.ofField(channel, at), field.target.variable);
      }
    }
    return hasChanged;
  }
}
