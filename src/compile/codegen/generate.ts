import type { Expression } from "../../ir/expression";
import type { System } from "../../ir/instance";
import type { Model } from "../../ir/model";
import { processExpressions, systemExpressions, visitExpression } from "../../ir/traverse";
import type { MachineCode } from "../../machine/machine";
import { type LayoutNeeds, layOut, valueStartsOf } from "../layout/layout";
import { type Context, type GenerateOptions, Numbering } from "./context";
import { Footprints } from "./footprints";
import { fitsMemo } from "./memo";
import { Program } from "./program";
import { SchedulerCode } from "./scheduler";
import { defineSearchEntries } from "./search-entries";
import { defineStepEntries } from "./step-entries";
import { Wanted } from "./wanted";

export interface Generated {
  readonly code: MachineCode;
  /** The layout, and what the numbers in the code stand for. */
  readonly context: Context;
}

/** The generated code's view of src/machine/runtime.ts. */
const RUNTIME_NAMES = "S, successors, movers, capacity, status, enabled, probes, marks, undo, loops, claimLoops";
const CALLBACK_NAMES =
  "createMemo, missValue, missProcess, missFanOut, observe, observeProcess, report, reportKept, reportClaim";
/** `var` spares each use the test for an uninitialised `let`. */
const REGISTERS = `var next = 0, flags = 0, emitted = 0, mover = 0, timeout = 0, bad = 0, badValue = 0;
var fuel = 0, claimFuel = 0, merging = 0, diverging = 0, lastSender = 0;
var actor = 0, partner = 0, channel = 0, failure = 0, values = NO_VALUES;
var wanted = ${Wanted.All}, offered = 0, kept = 0;`;

function featuresOf(expressions: readonly Expression[]): Set<string> {
  const features = new Set<string>();
  for (const expression of expressions) {
    visitExpression(expression, (part) => {
      features.add(part.kind === "system" ? part.value : part.kind);
      if (part.kind === "processQuery") features.add(part.query);
    });
  }
  return features;
}

type Purpose = Omit<GenerateOptions, "mode">;

/** The features that the model's own statements use, and those that its properties do. */
function featuresIn(model: Model, { claims = [], invariants = [], probes = [] }: Purpose): [Set<string>, Set<string>] {
  const claimed = claims.flatMap((claim) => [...processExpressions(claim.body), ...(claim.invariants ?? [])]);
  return [featuresOf(systemExpressions(model)), featuresOf([...invariants, ...probes, ...claimed])];
}

export function layoutNeeds(model: Model, purpose: Purpose, [own, observed] = featuresIn(model, purpose)): LayoutNeeds {
  const watchesLocations = ["remoteLabel", "processQuery", "anyProcessAt"].some((feature) => own.has(feature));
  return {
    claims: (purpose.claims ?? []).map(({ body }) => body),
    last: own.has("last") || observed.has("last"),
    everyLocation: purpose.everyLocation || model.usesPriorities || watchesLocations,
  };
}

/** Turns a system into JavaScript: the body of a function of a runtime that returns the entry points. */
export function generate(system: System, options: GenerateOptions): Generated {
  const { model, shape } = system;
  const [own, observed] = featuresIn(model, options);
  const asksEnabled = own.has("enabled") || observed.has("enabled");
  const layout = layOut(system, layoutNeeds(model, options, [own, observed]));
  const channels = [model.globals, ...model.processTypes.map(({ locals }) => locals)].flatMap(
    (scope) => scope.channels,
  );
  // A claim's step, or a question about other processes, would make every turn depend on most of the state.
  const memoize = options.memoize && !layout.claimSlot && !asksEnabled && !model.usesPriorities && fitsMemo(layout);
  const context: Context = {
    system,
    layout,
    options,
    program: new Program(memoize ? new Footprints(layout.words) : undefined),
    usesTimeout: own.has("timeout"),
    onlyRendezvous: channels.length > 0 && channels.every(({ capacity }) => capacity === 0),
    observesTimeout: observed.has("timeout") || (observed.has("enabled") && own.has("timeout")),
    cells: new Numbering(),
    failures: new Numbering(),
    continuations: new Numbering(),
    actors: new Numbering(),
    helpers: new Numbering(),
  };
  const scheduler = new SchedulerCode(context);
  scheduler.define(asksEnabled);
  const entryPoints = options.mode === "step" ? defineStepEntries(scheduler) : defineSearchEntries(scheduler);
  const functions = context.program.finish();
  const source = `"use strict";
const { ${RUNTIME_NAMES} } = runtime;
const { ${CALLBACK_NAMES} } = runtime;
const imul = Math.imul, NO_VALUES = [];
${REGISTERS}
${functions}
const continuations = [${["null", ...context.continuations.items.map(({ code }) => code)].join(", ")}];
return { ${entryPoints.join(", ")} };
`;
  const code: MachineCode = {
    source,
    words: layout.words,
    valueStarts: valueStartsOf(layout),
    workWords: layout.workWords,
    maxFanOut: shape.maxFanOut ?? 0,
    maxLoopStates: shape.maxLoopStates ?? 0,
    enabledWords: options.fair ? Math.max(1, Math.ceil(layout.slots.length / 32)) : 0,
    probeCount: options.probes?.length ?? 0,
    claim: 0,
    cellNames: context.cells.items.map(({ name }) => name),
    marks: options.coverage?.marks ?? new Uint8Array(),
  };
  return { code, context };
}
