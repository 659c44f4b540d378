import { checkpoint } from "../../base/limits";
import type { Span } from "../../base/span";
import type { Action } from "../../ir/model";
import { checkGuards, checkOpeningLabel } from "../check/guard-slips";
import { Names } from "../check/names";
import type * as ast from "../syntax/ast";
import { spinDeclaratorText } from "../syntax/spin-text";
import { lowerActions } from "./actions";
import type { Context } from "./context";
import { type ControlGraph, type ControlNode, type DStep, type Escape, type Mark, markOf } from "./control-graph";
import { declareAtCreation, declareLate, SKIP } from "./declarations";
import { lowerChannel } from "./expressions";
import { Labels } from "./labels";
import { expandLoop, isPlainSelect, selectInOneStep } from "./loops";

type Statement<Kind> = Extract<ast.Statement, { kind: Kind }>;
type Choice = Statement<"if" | "do" | "forRange" | "forIn" | "select">;
type Source = { readonly span: Span; readonly text: string };

/** What encloses a statement. */
interface Surroundings {
  readonly context: Context;
  readonly labels: Labels;
  readonly insideAtomic: boolean;
  readonly insideInline: boolean;
  readonly dStep?: DStep;
  readonly escape?: Escape;
  readonly loop?: { readonly exit: ControlNode; readonly number: number };
}

/** The nodes of a statement. It is entered at `first`, and `last.next` is what follows it. */
interface Fragment {
  readonly first: ControlNode;
  readonly last: ControlNode;
  /** Where its labels go, if not on `first`. */
  readonly labelled?: ControlNode;
}

const SURPRISING_MARKS: Partial<Record<Context["owner"], Partial<Record<Mark, string>>>> = {
  never: { end: "as in SPIN, a never claim that comes to an end label is violated" },
};

/** What a trace shows where leaving a construct is a step of its own, as at the end of an atomic sequence. */
function endText({ kind }: Choice | Statement<"unless">): string {
  return `(end of ${kind === "forRange" || kind === "forIn" ? "for" : kind})`;
}

function isSkip(statement: ast.Statement): boolean {
  return statement.kind === "condition" && statement.condition.kind === "number" && statement.condition.value === 1;
}

/** SPIN drops a skip that follows a skip or a print, unless it ends its option. */
function withoutRedundantSkips(statements: readonly ast.Statement[]): ast.Statement[] {
  return statements.filter((statement, position) => {
    if (position === 0 || position === statements.length - 1 || !isSkip(statement)) return true;
    const previous = statements[position - 1];
    return statement.labels.length + previous.labels.length > 0 || !(isSkip(previous) || previous.kind === "print");
  });
}

function inBraces(around: Surroundings, isInline = false): Surroundings {
  return {
    ...around,
    context: { ...around.context, names: new Names(around.context.names) },
    labels: new Labels(around.labels, isInline),
    insideInline: around.insideInline || isInline,
  };
}

function chain(before: Fragment | undefined, after: Fragment): Fragment {
  if (!before) return after;
  before.last.next = after.first;
  return { first: before.first, last: after.last };
}

/** Turns the statements of one body into control nodes. */
class BodyBuilder {
  private readonly nodes: ControlNode[] = [];
  private readonly jumps: { readonly node: ControlNode; readonly target: () => ControlNode | undefined }[] = [];
  /** The loop that a `for` or `select` ends in, which is where SPIN puts their labels. */
  private readonly countingLoops = new Set<ControlNode>();

  constructor(private readonly context: Context) {}

  build({ statements, end }: ast.Sequence): ControlGraph {
    const around = { context: this.context, labels: new Labels(), insideAtomic: false, insideInline: false };
    let leading = 0;
    for (const statement of statements) {
      if (statement.labels.length > 0) break;
      if (statement.kind === "declaration") declareAtCreation(statement, this.context);
      else if (statement.kind === "exclusive") this.statement(statement, around);
      else break;
      leading++;
    }
    const body = this.statements(statements.slice(leading), around);
    const final = this.node("final", { span: end, text: "}" }, around);
    const { first: start } = chain(body, { first: final, last: final });
    for (const { node, target } of this.jumps) this.link(node, target() ?? final);
    return { nodes: this.nodes, start, final };
  }

  private link(jump: ControlNode, target: ControlNode): void {
    const { problems } = this.context.model;
    if (jump.dStep !== target.dStep) {
      problems.error(jump.span, `a jump cannot ${jump.dStep ? "leave" : "enter"} a d_step; use atomic instead`);
    }
    if (this.countingLoops.has(target)) {
      problems.warn(
        jump.span,
        "as in SPIN, this jump does not restart the count; write 'label: skip;' before the loop",
      );
    }
    jump.next = target;
    jump.keepsControl = jump.insideAtomic && target.insideAtomic;
  }

  private node(
    kind: ControlNode["kind"],
    source: Source,
    around: Surroundings,
    extra?: Partial<ControlNode>,
  ): ControlNode {
    const { insideAtomic, dStep } = around;
    const { span, text } = source;
    this.context.model.controlPoints.spend(1, span);
    const node = {
      kind,
      span,
      text,
      dStep,
      escape: around.escape,
      insideAtomic,
      keepsControl: insideAtomic,
      pinned: false,
      options: [],
      labels: [],
      ...extra,
    };
    this.nodes.push(node);
    return node;
  }

  /** The point where the branches of a construct meet. No escape is tried there. */
  private join(source: Source, around: Surroundings): ControlNode {
    return this.node("jump", source, around, { escape: undefined });
  }

  private step(action: Action, source: Source, around: Surroundings, isElse = false): Fragment {
    const node = this.node("step", source, around, { action, isElse });
    return { first: node, last: node };
  }

  private jump(source: Source, around: Surroundings, target: () => ControlNode | undefined): Fragment {
    const node = this.node("jump", source, around);
    this.jumps.push({ node, target });
    return { first: node, last: node };
  }

  private statements(statements: readonly ast.Statement[], around: Surroundings): Fragment | undefined {
    let whole: Fragment | undefined;
    for (const statement of statements) {
      const fragment = this.labelled(statement, around);
      if (fragment) whole = chain(whole, fragment);
    }
    return whole;
  }

  private sequence({ statements, end }: ast.Sequence, around: Surroundings): Fragment {
    return this.statements(statements, around) ?? this.step(SKIP, { span: end, text: "skip" }, around);
  }

  private labelled(statement: ast.Statement, around: Surroundings): Fragment | undefined {
    if (statement.labels.length === 0) return this.statement(statement, around);
    const fragment = this.statement(statement, around) ?? this.step(SKIP, statement, around);
    const node = fragment.labelled ?? fragment.first;
    for (const label of statement.labels) {
      around.context.names.checkLabel(label, this.context.model.problems);
      around.labels.declare(label, node, this.context.model.problems);
      node.labels.push(label.text);
      const mark = markOf(label.text);
      if (mark) node.pinned = true;
      const surprise = mark && SURPRISING_MARKS[around.context.owner]?.[mark];
      if (surprise) this.context.model.problems.warn(label.span, surprise);
    }
    return fragment;
  }

  private statement(statement: ast.Statement, around: Surroundings): Fragment | undefined {
    checkpoint();
    const { context, labels, loop } = around;
    const { problems, spinTexts } = context.model;
    switch (statement.kind) {
      case "mtype":
        return problems.error(statement.span, "mtype names must be declared outside any proctype");
      case "exclusive":
        for (const path of statement.channels) {
          const use = { direction: statement.direction, channel: lowerChannel(path, context), span: path.span };
          const { processType } = context;
          if (processType !== undefined) context.model.exclusiveUses.push({ ...use, processType });
        }
        return undefined;
      case "declaration":
        return statement.declarators
          .map((declarator) => {
            const text = spinTexts ? spinDeclaratorText(declarator) : statement.text;
            return this.step(declareLate(statement, declarator, context), { span: statement.span, text }, around);
          })
          .reduce(chain);
      case "else":
        return this.step(SKIP, statement, around, true);
      case "break":
        return this.jump(
          spinTexts ? { span: statement.span, text: `goto :b${loop?.number}` } : statement,
          around,
          () => loop?.exit ?? problems.error(statement.span, "'break' is outside any loop"),
        );
      case "goto":
        return this.jump(statement, around, labels.target(statement.label, problems));
      case "if":
      case "do":
        return this.choice(statement.kind, statement, this.writtenOptions(statement.options), around);
      case "block":
      case "inline":
      case "atomic":
      case "d_step":
        return this.block(statement, around);
      case "unless":
        return this.unless(statement, around);
      case "forRange":
      case "forIn":
      case "select":
        return this.countingLoop(statement, around);
      default: {
        const actions = lowerActions(statement, context);
        const steps = (inside: Surroundings): Fragment =>
          actions.map(({ action, text }) => this.step(action, { span: statement.span, text }, inside)).reduce(chain);
        return actions.length === 1 || around.dStep ? steps(around) : this.dStep(statement, around, steps);
      }
    }
  }

  private writtenOptions(options: readonly ast.Sequence[]): readonly ast.Sequence[] {
    const { problems } = this.context.model;
    checkGuards(options, problems);
    if (this.context.owner === "never") return options;
    return options.map(({ statements, end }) => ({ statements: withoutRedundantSkips(statements), end }));
  }

  private choice(kind: "if" | "do", written: Choice, options: readonly ast.Sequence[], around: Surroundings): Fragment {
    const head = this.node("branch", written, around);
    const exit = this.join({ span: options[options.length - 1].end, text: endText(written) }, around);
    const inside = kind === "do" ? { ...around, loop: { exit, number: this.context.model.loopCount++ } } : around;
    for (const option of options) {
      const { first, last } = this.sequence(option, inside);
      last.next = kind === "do" ? head : exit;
      head.options.push(first);
    }
    head.options.sort((left, right) => Number(left.isElse ?? false) - Number(right.isElse ?? false));
    return { first: head, last: exit };
  }

  private countingLoop(statement: Statement<"forRange" | "forIn" | "select">, around: Surroundings): Fragment {
    const isPlain = statement.kind === "select" && !around.insideInline && isPlainSelect(statement);
    const choices = isPlain && selectInOneStep(statement);
    if (choices) return this.choice("if", statement, choices, around);
    const { start, options } = expandLoop(statement, around.context);
    const before = this.statement(start, around);
    // A d_step takes the first option that it can, and SPIN's parser puts the way out first.
    const ordered = around.dStep && !isPlain ? options.toReversed() : options;
    const loop = this.choice("do", statement, ordered, inBraces(around));
    if (isPlain) return chain(before, loop);
    this.countingLoops.add(loop.first);
    return { ...chain(before, loop), labelled: loop.first };
  }

  private dStep(source: Source, around: Surroundings, body: (inside: Surroundings) => Fragment): Fragment {
    const dStep = { entry: this.node("branch", source, around), exit: this.join(source, around) };
    const { first, last } = body({ ...around, dStep, escape: undefined });
    dStep.entry.options.push(first);
    last.next = dStep.exit;
    return { first: dStep.entry, last: dStep.entry };
  }

  private block(statement: Statement<"block" | "inline" | "atomic" | "d_step">, around: Surroundings): Fragment {
    const { kind, body } = statement;
    checkOpeningLabel(body, this.context.model.problems);
    const inside = inBraces(around, kind === "inline");
    if (kind === "d_step" && !around.dStep)
      return this.dStep(statement, inside, (within) => this.sequence(body, within));
    const opening = this.node("branch", statement, around);
    const opensAtomic = kind === "atomic" && !around.insideAtomic && !around.dStep;
    const { first, last } = this.sequence(body, opensAtomic ? { ...inside, insideAtomic: true } : inside);
    opening.options.push(first);
    if (opensAtomic) last.keepsControl = false;
    return { first: opening, last };
  }

  /** Braces around either side of `unless` only group: they are no point of their own. */
  private side(statement: ast.Statement, around: Surroundings): Fragment {
    if ((statement.kind === "block" || statement.kind === "inline") && statement.labels.length === 0) {
      return this.sequence(statement.body, inBraces(around, statement.kind === "inline"));
    }
    return this.sequence({ statements: [statement], end: statement.span }, around);
  }

  private unless(statement: Statement<"unless">, around: Surroundings): Fragment {
    if (around.dStep) this.context.model.problems.warn(statement.span, "'unless' has no effect inside a d_step");
    const isLoop = statement.main.kind === "do";
    const opening = statement.labels.length > 0 && !isLoop ? this.node("branch", statement, around) : undefined;
    const entry = this.join(statement.escape, around);
    const main = this.side(
      statement.main,
      around.dStep ? around : { ...around, escape: { entry, outer: around.escape } },
    );
    const handler = this.side(statement.escape, around);
    const exit = this.join({ span: statement.span, text: endText(statement) }, around);
    entry.next = handler.first;
    main.last.next = exit;
    handler.last.next = exit;
    opening?.options.push(main.first);
    return { first: opening ?? main.first, last: exit };
  }
}

export function buildControlGraph(body: ast.Sequence, context: Context): ControlGraph {
  return new BodyBuilder(context).build(body);
}
