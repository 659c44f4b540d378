import type { Problems } from "../../base/problems";
import type { SourceFile, Span } from "../../base/span";
import { type Atom, MAX_CHANNELS, MAX_PROCESSES, type Model, type Property } from "../../ir/model";
import { Budget } from "../budget";
import { checkExclusiveUses } from "../check/exclusive";
import { Names } from "../check/names";
import { MAX_STATE_VALUES } from "../check/size-limits";
import { MAX_CONTROL_POINTS, MAX_QUANTIFIED_PARTS } from "../limits";
import type * as ast from "../syntax/ast";
import { checkClaimedGlobals, lowerClaim } from "./claims";
import { type Context, type ModelDraft, type ProcessSignature, scopeDraft } from "./context";
import { declareAtCreation } from "./declarations";
import { lowerCount, lowerExpression, lowerPriority } from "./expressions";
import { lowerFormula } from "./formulas";
import { checkRuns, draftProcess, finishProcesses, finishScope, type ProcessDraft } from "./processes";
import { declareMtypes, declareTypedef } from "./types";

export interface LoweringOptions {
  /** Mtype names that the `expressions` may use, where the model has no macro, variable or mtype of that name. */
  readonly lentNames?: ReadonlyMap<string, number>;
  /** Give each transition the text that SPIN prints for it, and not the one that was written. */
  readonly spinTexts?: boolean;
}

export interface LoweredProgram {
  readonly model: Model;
  readonly expressions: Atom[];
  /** The check names of the command line's formulas. */
  readonly requested: string[];
}

/** A repeated name has no signature, except `init`: SPIN starts each one. */
function collectSignatures(items: readonly ast.Item[], problems: Problems): Map<ast.Item, ProcessSignature> {
  const signatures = new Map<ast.Item, ProcessSignature>();
  const declared = new Map<string, Span>();
  for (const item of items) {
    if (item.kind !== "proctype") continue;
    const { name } = item;
    const first = declared.get(name.text);
    if (first && name.text !== "init") {
      problems.duplicate("the process", name, first);
      continue;
    }
    if (first) problems.warn(name.span, "the model has another 'init'; both are started");
    declared.set(name.text, name.span);
    signatures.set(item, { index: signatures.size, name, locals: scopeDraft("local"), parameters: [] });
  }
  return signatures;
}

class ProgramBuilder {
  private readonly drafts: ProcessDraft[] = [];
  private readonly initialProcesses: Model["initialProcesses"][number][] = [];
  /** By check name. Formulas are lowered last, since they may name anything in the model. */
  private readonly properties = new Map<string, { readonly span: Span; readonly lower: () => Property }>();
  private readonly unnamed = { ltl: 0, ctl: 0, never: 0 };
  private repeatedNames = 0;
  private eventMonitor: Model["eventMonitor"];

  constructor(
    private readonly context: Context,
    private readonly signatures: ReadonlyMap<ast.Item, ProcessSignature>,
  ) {}

  add(item: ast.Item): void {
    switch (item.kind) {
      case "declaration":
        declareAtCreation(item, this.context);
        break;
      case "mtype":
        declareMtypes(item, this.context);
        break;
      case "typedef":
        declareTypedef(item, this.context);
        break;
      case "proctype":
        this.addProctype(item);
        break;
      case "ltl":
      case "ctl":
        this.addFormula(item.kind, this.checkName(item.kind, item), item.formula, item.span);
        break;
      case "never": {
        const check = this.checkName("never", item);
        const claim = lowerClaim(item, this.context);
        this.properties.set(check, {
          span: item.span,
          lower: () => ({ kind: "never", check, span: item.span, claim }),
        });
        break;
      }
      default:
        if (this.eventMonitor)
          this.context.model.problems.error(item.span, "a model can have only one trace or notrace block");
        this.eventMonitor = { kind: item.kind, body: lowerClaim(item, this.context) };
    }
  }

  /** Gives the formula's check name, which has a hyphen so that no block can have it. */
  request(logic: "ltl" | "ctl", formula: ast.Formula, position: number): string {
    const check = `${logic}:formula-${position + 1}`;
    this.addFormula(logic, check, formula, formula.expression.span);
    return check;
  }

  finish(files: readonly SourceFile[]): Model {
    const { model, scope } = this.context;
    const properties = [...this.properties.values()].map(({ lower }) => lower());
    const processTypes = finishProcesses(this.drafts, model);
    checkRuns(model);
    checkClaimedGlobals(this.eventMonitor ? [...processTypes, this.eventMonitor.body] : processTypes, model);
    if (this.initialProcesses.length === 0 && !model.problems.failed) {
      const span = this.drafts[0]?.proctype.name.span ?? { file: files[0], start: 0, end: 0 };
      model.problems.error(span, "no process is ever started: the model needs an 'init' or an 'active proctype'");
    }
    const { initialProcesses, eventMonitor } = this;
    this.checkInitialChannels(processTypes);
    const { usesPriorities, mtypes } = model;
    return {
      files,
      globals: finishScope(scope),
      processTypes,
      initialProcesses,
      usesPriorities,
      mtypes,
      properties,
      eventMonitor,
    };
  }

  /** A `run` fails if it would make too many, but the first state is made without that test. */
  private checkInitialChannels(processTypes: Model["processTypes"]): void {
    let count = this.context.scope.channels.length;
    const culprit = this.initialProcesses.find(({ processType }) => {
      count += processTypes[processType].locals.channels.length;
      return count > MAX_CHANNELS;
    });
    if (!culprit) return;
    const message = `starting this takes the model above the limit of ${MAX_CHANNELS} channels`;
    this.context.model.problems.error(this.drafts[culprit.processType].proctype.name.span, message);
  }

  private addProctype(proctype: ast.Proctype): void {
    const { context, initialProcesses } = this;
    const signature = this.signatures.get(proctype);
    if (!signature) return;
    if (proctype.name.text !== "init")
      context.names.declare(proctype.name, { kind: "proctype" }, context.model.problems);
    const count =
      (proctype.active && lowerCount(proctype.active, "the number of processes", [0, MAX_PROCESSES], 0, context)) ?? 0;
    const instance = { processType: signature.index, priority: lowerPriority(proctype.priority, 1, context) };
    if (initialProcesses.length + count > MAX_PROCESSES) {
      context.model.problems.error(proctype.name.span, `this starts more processes than the limit of ${MAX_PROCESSES}`);
    } else {
      initialProcesses.push(...Array.from({ length: count }, () => instance));
    }
    const { model } = context;
    const before = model.valueCount;
    this.drafts.push(draftProcess(proctype, signature, context));
    model.valueCount += Math.max(0, count - 1) * (model.valueCount - before);
    if (model.valueCount > MAX_STATE_VALUES) {
      const limit = `${MAX_STATE_VALUES} values in a state`;
      model.problems.error(proctype.name.span, `${count} of these take the model above the limit of ${limit}`);
      model.valueCount = before;
    }
  }

  private checkName(kind: "ltl" | "ctl" | "never", { name, span }: ast.Claim | ast.FormulaBlock): string {
    const text = name?.text ?? `${kind}_${this.unnamed[kind]++}`;
    // SPIN numbers an unnamed claim among all claims, and an unnamed formula among the unnamed ones.
    if (name && kind === "never") this.unnamed.never++;
    const check = !name && kind === "never" && !this.properties.has("never") ? "never" : `${kind}:${text}`;
    const first = this.properties.get(check);
    if (!first) return check;
    const renamed = `${check}-repeat-${++this.repeatedNames}`;
    const message = `the property '${text}' is already declared, so this one is checked as ${renamed}`;
    this.context.model.problems.warn(name?.span ?? span, message, { span: first.span, message: "declared here" });
    return renamed;
  }

  private addFormula(logic: "ltl" | "ctl", check: string, formula: ast.Formula, span: Span): void {
    this.properties.set(check, { span, lower: () => lowerFormula({ logic, check, span, formula }, this.context) });
  }
}

/** The result means nothing if `problems` has an error afterwards. */
export function lowerProgram(
  program: ast.Program,
  files: readonly SourceFile[],
  { lentNames = new Map(), spinTexts = false }: LoweringOptions,
  problems: Problems,
): LoweredProgram {
  const signatures = collectSignatures(program.items, problems);
  const model: ModelDraft = {
    problems,
    processes: new Map([...signatures.values()].map((signature) => [signature.name.text, signature])),
    globals: scopeDraft("global"),
    inlineParameters: program.inlineParameters,
    mtypes: new Map(),
    runs: [],
    controlPoints: new Budget(problems, MAX_CONTROL_POINTS, "statements"),
    quantifiedParts: new Budget(problems, MAX_QUANTIFIED_PARTS, "operators and operands"),
    exclusiveUses: [],
    remoteLabels: new Map(),
    claimedGlobals: new Map(),
    spinTexts,
    loopCount: 0,
    usesPriorities: false,
    variableCount: 0,
    valueCount: 0,
    passedCount: 0,
  };
  const context: Context = { model, names: new Names(), scope: model.globals, owner: "global" };
  const builder = new ProgramBuilder(context, signatures);
  for (const item of program.items) builder.add(item);
  const requested = (["ltl", "ctl"] as const).flatMap((logic) =>
    program.requested[logic].map((formula, position) => builder.request(logic, formula, position)),
  );
  const names = new Names(context.names);
  for (const [text, value] of lentNames) {
    const kind = names.lookup(text)?.kind;
    if (kind !== "variable" && kind !== "mtype")
      names.define({ text, span: { file: files[0], start: 0, end: 0 } }, { kind: "mtype", value });
  }
  const expressions = program.requested.expressions.map(({ expression, text }) => ({
    expression: lowerExpression(expression, { ...context, names }),
    text,
    span: expression.span,
  }));
  const finished = builder.finish(files);
  checkExclusiveUses(model.exclusiveUses, finished, problems);
  return { model: finished, expressions, requested };
}
