import type { Instances } from "../../compile/lower/instances";
import { evaluate } from "../../ir/arithmetic";
import type { Expression, ReceiveField, Reference, Variable } from "../../ir/expression";
import { type ProcessInstance, scopeOf } from "../../ir/instance";
import type { Action } from "../../ir/model";
import { actionExpressions, actionTargets, visitExpression } from "../../ir/traverse";
import { channelVariable, Holders, type Point } from "./holders";
import { type Population, settledSteps } from "./population";
import { type Conversion, convertRow, type Row, SAME, Sorts } from "./sorts";

/** What an expression's value is: a row, or what some holder has, converted. */
type Source = { readonly row: Row } | { readonly holder: string; readonly conversion: Conversion } | undefined;

/** One index of an array. A dimension that is indexed as in `link[i * N + j]` is two. */
export interface Axis {
  readonly holder: string;
  readonly length: number;
}

export const PIDS = "pids";

const held = (holder: string): Source => ({ holder, conversion: SAME });

function converted(source: Source, { forth, back }: Conversion): Source {
  if (!source || "row" in source) return undefined;
  const inner = source.conversion;
  const chain = (first: Conversion["forth"], second: Conversion["forth"]) => (value: number) => {
    const between = first(value);
    return between === undefined ? undefined : second(between);
  };
  return { ...source, conversion: { forth: chain(inner.forth, forth), back: chain(back, inner.back) } };
}

/** The parts of `outer * stride + inner`. */
function strided(index: Expression): { outer: Expression; stride: number; inner: Expression } | undefined {
  if (index.kind !== "binary" || index.operator !== "+") return undefined;
  for (const [product, inner] of [
    [index.left, index.right],
    [index.right, index.left],
  ]) {
    if (product.kind !== "binary" || product.operator !== "*") continue;
    if (product.right.kind === "constant") return { outer: product.left, stride: product.right.value, inner };
    if (product.left.kind === "constant") return { outer: product.right, stride: product.left.value, inner };
  }
  return undefined;
}

/**
 * Guesses which values and indices stand for processes, as if inferring Murphi's scalarsets (Ip and Dill, "Better
 * verification through symmetry", 1996). It starts from the expressions that have a different constant value in each
 * process of a type, such as `_pid - 1`, an index parameter or a process's own channel.
 */
export class Inference {
  readonly sorts = new Sorts();
  readonly holders: Holders;
  private readonly strides = new Map<string, number>();

  constructor(
    private readonly instances: Instances,
    private readonly population: Population,
    observed: readonly Expression[],
  ) {
    const types = [...new Set(population.processes.map(({ type }) => type))];
    this.holders = new Holders(instances.model, types);
    const steps = types.flatMap((type) =>
      settledSteps(type).map(([location, { action, target }]) => ({
        action,
        from: { type, location },
        to: { type, location: target },
      })),
    );
    for (const { action } of steps) for (const reference of referencesIn(action)) this.noteStrides(reference);
    for (const type of types)
      this.relate(held(PIDS), this.sourceOf({ kind: "system", value: "pid" }, { type, location: 0 }));
    for (const { action, from, to } of steps) this.visitAction(action, from, to);
    for (const expression of observed) this.visit(expression, undefined);
    this.sorts.spread();
  }

  /** Outermost first. */
  axesOf({ id, dimensions }: Variable): Axis[] {
    return dimensions.flatMap((length, dimension) => {
      const holder = `v${id}[${dimension}]`;
      const stride = this.strides.get(holder);
      if (!stride) return { holder, length };
      return [
        { holder, length: length / stride },
        { holder: `${holder} inner`, length: stride },
      ];
    });
  }

  /** The processes that a property names by constants. */
  pidsNamedIn(expression: Expression): number[] {
    const pids: number[] = [];
    const note = (source: Source, name: Expression | undefined): void => {
      const constant = name && this.constantIn(undefined, name);
      if (!source || "row" in source || constant === undefined) return;
      const wanted = source.conversion.back(constant);
      for (const row of this.sorts.rowsOf(source.holder))
        for (const [pid, value] of row) if (value === wanted) pids.push(pid);
    };
    visitExpression(expression, (part) => {
      if ("pid" in part) note(held(PIDS), part.pid);
      if (part.kind === "binary") note(this.sourceOf(part.left, undefined), part.right);
      if (part.kind !== "read") return;
      for (const [dimension, index] of part.reference.indices.entries())
        note(held(`v${part.reference.variable.id}[${dimension}]`), index);
    });
    return pids;
  }

  private noteStrides({ variable, indices }: Reference): void {
    for (const [dimension, index] of indices.entries()) {
      const stride = strided(index)?.stride ?? 0;
      if (stride > 1 && variable.dimensions[dimension] % stride === 0)
        this.strides.set(`v${variable.id}[${dimension}]`, stride);
    }
  }

  private visitAction(action: Action, from: Point, to: Point): void {
    for (const expression of actionExpressions(action)) this.visit(expression, from);
    for (const target of actionTargets(action)) this.visitIndices(target, from);
    const assign = (variable: Variable, value: Expression): void =>
      this.relate(this.valueOf(variable, to), this.sourceOf(value, from));
    if (action.kind === "assign" && action.target) assign(action.target.variable, action.value);
    if (action.kind === "initialize")
      for (const { variable, values } of action.initializers) assign(variable, values[0]);
    if (action.kind === "receive") this.visitMessage(action.channel, action.fields, from, to);
    if (action.kind === "send")
      this.visitMessage(
        action.channel,
        action.values.map((value) => ({ kind: "match", value })),
        from,
      );
  }

  private visit(expression: Expression, point: Point | undefined): void {
    const source = (part: Expression): Source => this.sourceOf(part, point);
    visitExpression(expression, (part) => {
      if (part.kind === "read" || part.kind === "remoteRead") this.visitIndices(part.reference, point);
      if (part.kind === "binary" && (part.operator === "==" || part.operator === "!="))
        this.relate(source(part.left), source(part.right));
      if (part.kind === "conditional") this.relate(source(part.whenTrue), source(part.whenFalse));
      if ("pid" in part && part.pid) this.relate(held(PIDS), source(part.pid));
      if ("channel" in part) this.visitMessage(part.channel, part.kind === "poll" ? part.fields : [], point);
    });
  }

  private visitIndices({ variable, indices }: Reference, point: Point | undefined): void {
    for (const [dimension, index] of indices.entries()) {
      const holder = `v${variable.id}[${dimension}]`;
      const [stride, parts] = [this.strides.get(holder), strided(index)];
      if (!stride) this.relate(held(holder), this.sourceOf(index, point));
      else if (parts?.stride === stride) {
        this.relate(held(holder), this.sourceOf(parts.outer, point));
        this.relate(held(`${holder} inner`), this.sourceOf(parts.inner, point));
      }
    }
  }

  private visitMessage(name: Expression, fields: readonly ReceiveField[], from: Point | undefined, to?: Point): void {
    const channel = channelVariable(name);
    if (!channel) return;
    this.relate(held(this.holders.ofValue(channel)), this.sourceOf(name, from));
    for (const [at, field] of fields.entries()) {
      const holder = held(this.holders.ofField(channel, at));
      if (field.kind === "match") this.relate(holder, this.sourceOf(field.value, from));
      if (field.kind === "store" && to) this.relate(holder, this.valueOf(field.target.variable, to));
    }
  }

  private relate(one: Source, other: Source): void {
    if (!one || !other) return;
    if ("row" in one) {
      if ("holder" in other) this.relate(other, one);
    } else if ("row" in other) {
      const row = convertRow(other.row, one.conversion.back);
      if (row) this.sorts.add(one.holder, row);
    } else {
      const link = converted(one, { forth: other.conversion.back, back: other.conversion.forth });
      if (link && "holder" in link) this.sorts.link(one.holder, other.holder, link.conversion);
    }
  }

  private valueOf(variable: Variable, point: Point | undefined): Source {
    const isDropped = this.instances.model.unstored?.get(variable) === "dropped";
    return isDropped ? undefined : held(this.holders.ofValue(variable, point));
  }

  private sourceOf(expression: Expression, point: Point | undefined): Source {
    const own = this.population.processes.filter(({ type }) => type === point?.type);
    const values = (own.length > 0 ? own : [undefined]).map((process) => this.constantIn(process, expression));
    if (values.every((value) => value !== undefined))
      return own.length > 1 ? { row: new Map(own.map(({ pid }, at) => [pid, values[at]])) } : undefined;
    switch (expression.kind) {
      case "system":
        return expression.value === "last" ? held(PIDS) : undefined;
      case "conditional":
        return this.sourceOf(expression.whenTrue, point) ?? this.sourceOf(expression.whenFalse, point);
      case "remoteRead":
        return this.valueOf(expression.reference.variable, undefined);
      case "read": {
        const { variable, indices } = expression.reference;
        const table = variable.scope === "global" && indices.length === 1 && this.tableOf(undefined, variable);
        if (!table) return this.valueOf(variable, point);
        const back = (value: number): number | undefined => (table.includes(value) ? table.indexOf(value) : undefined);
        return converted(held(`v${variable.id}[0]`), { forth: (index) => table[index], back });
      }
      case "binary": {
        const { operator, left, right } = expression;
        const [variable, fixed] = left.kind === "constant" && operator === "+" ? [right, left] : [left, right];
        if (fixed.kind !== "constant" || !["+", "-", "%"].includes(operator)) return undefined;
        const offset = { "+": fixed.value, "-": -fixed.value }[operator as string] ?? 0;
        return converted(this.sourceOf(variable, point), {
          forth: (value) => value + offset,
          back: (value) => value - offset,
        });
      }
      default:
        return undefined;
    }
  }

  private tableOf(process: ProcessInstance | undefined, variable: Variable): readonly number[] | undefined {
    const { instances, population } = this;
    const scope = scopeOf(instances.bare, process, variable);
    const stored = instances.variableOf(scope.cells.get(variable));
    return scope.fixedChannels.get(variable) ?? (stored && population.fixed.get(stored));
  }

  private constantIn(process: ProcessInstance | undefined, expression: Expression): number | undefined {
    return evaluate(expression, (part) => {
      if (part.kind === "system" && part.value === "pid") return process?.pid;
      if (part.kind !== "read") return undefined;
      const { variable, indices } = part.reference;
      const table = this.tableOf(process, variable);
      const element = (outer: number, index: Expression, dimension: number): number =>
        outer * variable.dimensions[dimension] + (this.constantIn(process, index) ?? Number.NaN);
      return table?.[indices.reduce(element, 0)];
    });
  }
}

function referencesIn(action: Action): Reference[] {
  const references = [...actionTargets(action)];
  for (const expression of actionExpressions(action)) {
    visitExpression(expression, (part) => {
      if (part.kind === "read") references.push(part.reference);
    });
  }
  return references;
}
