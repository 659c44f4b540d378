import { cycleClasses } from "../../ir/claim-classes";
import type { Expression } from "../../ir/expression";
import { isRendezvous } from "../../ir/instance";
import { ClaimClass, NO_MOVER, Status } from "../../machine/machine";
import { forEachWord } from "../../machine/unroll";
import { layoutOf, type Slot } from "../layout/layout";
import type { Claim, Context } from "./context";
import { rawCode, write } from "./fields";
import { FUEL } from "./fuel";
import { roomOf } from "./memo";
import { Block } from "./program";
import type { SchedulerCode } from "./scheduler";
import { isTaken, type Place, placeCall, placeSwitch, placeTest, placeValue } from "./slots";

/** A turn that throws leaves all this as it happened to be. */
const RESET = "next = flags = timeout = bad = merging = lastSender = 0;\nloops.clear(); claimLoops.clear();";

function defineEmitting(scheduler: SchedulerCode): void {
  const { context } = scheduler;
  const { program, layout } = context;
  program.define("error", [], () => `flags |= ${Status.Failed | Status.RunTimeError};\nbad = 0;`);
  const store = (): string => `if (next >= ${roomOf(context)}) missFanOut();
const at = next * ${layout.words};
${forEachWord(layout.words, (word) => `successors[at + ${word}] = S[${word}];`)}
movers[next++] = mover | 0;`;
  program.define("store", [], store);
  const meets = context.system.channels.some(isRendezvous);
  const mergeSender =
    "const s = lastSender;\nif (s !== 0) { lastSender = 0; continuations[s](); lastSender = s; return; }\n";
  program.define(
    "emit",
    [],
    () =>
      `${meets && context.options.plan ? mergeSender : ""}emitted++;\n${layout.claimSlot ? "moveClaim();" : store()}`,
  );
  program.define(
    "defer",
    ["continuation"],
    () => "if (merging !== 0) merging = 2;\nelse loops.defer(continuation * 2 + timeout);",
  );
  program.define("resume", ["entry"], () => `fuel = ${FUEL};\ntimeout = entry & 1;\ncontinuations[entry >> 1]();`);
  program.define("resumeDeferred", [], () => {
    const sink = new Block(program);
    sink.open("if (endless)");
    write(context, sink, layout.diverged, 0, "1");
    sink.add("diverging = 1;\nemit();");
    return `const outer = timeout, endless = loops.drain(resume);\ntimeout = outer;\n${sink}`;
  });
}

/** Returns from `expand` with one process's steps, if some rule says that they suffice. */
function ampleTurns(scheduler: SchedulerCode): string[] {
  const { context } = scheduler;
  const turns = context.layout.slots.map((slot, pid) => {
    const rules = new Map(
      slot.places.map((place) => [place, place && scheduler.processes.get(place.process)?.ample(place.location)]),
    );
    const statusAt = placeValue(context, slot, (place) => {
      const rule = rules.get(place)?.rule;
      return rule ? Status.Reduced | (rule.onCycle && !context.layout.claimSlot ? Status.NeedsProviso : 0) : 0;
    });
    if (statusAt === "0") return "";
    const conditions = placeSwitch(context, slot, (place) => {
      const condition = rules.get(place)?.condition ?? "true";
      return condition === "true" ? undefined : `return ${condition};`;
    });
    const holds =
      conditions && ` && ${context.program.define(`ample${pid}`, [], () => `${conditions}\nreturn true;`)}()`;
    // A loop that never ends stops everybody, so it is not independent of anybody.
    return `if ((reduction = ${statusAt}) !== 0${holds}) {
${scheduler.turn(pid)}
if (emitted !== 0 && diverging === 0) { status[0] = flags | reduction; return next; }
next = first; emitted = diverging = 0;
}`;
  });
  return turns.filter(Boolean).reverse();
}

function claimAt({ layout, options }: Context, place: Place | undefined): Claim | undefined {
  return place && options.claims?.[layout.claims.indexOf(place.process)];
}

function testInvariants(scheduler: SchedulerCode): string {
  const { context, observer } = scheduler;
  const { claimSlot } = context.layout;
  const tests = (invariants: readonly Expression[] = []): string =>
    invariants
      .map(
        (invariant, index) =>
          `if (!unfailing(${observer.condition(invariant)})) flags |= ${Status.FirstInvariant << index};`,
      )
      .join("\n");
  if (!claimSlot) return tests(context.options.invariants);
  if (!context.options.claims?.some(({ invariants }) => invariants?.length)) return "";
  // A function for each claim, so that V8 can keep the code that it optimised for another.
  const names = claimSlot.places.map((place) =>
    context.program.define(`${place?.process.key}_invariants`, [], () => tests(claimAt(context, place)?.invariants)),
  );
  return `${placeCall(context, claimSlot, names)};`;
}

function expand(scheduler: SchedulerCode, reduced: boolean): string {
  const { context } = scheduler;
  const { layout, options } = context;
  const stutters =
    layout.claimSlot && placeTest(context, layout.claimSlot, (place) => claimAt(context, place)?.stutter === true);
  const isInvalidEnd = (slot: Slot): string =>
    placeTest(context, slot, ({ process, location }) => !process.type.locations[location].validEnd);
  const invalidEnds = layout.slots.map(isInvalidEnd);
  // As in SPIN, a trace block may be anywhere once the last process is gone.
  if (layout.monitor)
    invalidEnds.push(`${isInvalidEnd(layoutOf(layout, layout.monitor).slot)} && ${isTaken(context, layout.slots[0])}`);
  const stutter = `{ mover = ${NO_MOVER}; emit(); }`;
  const lines = [
    "let reduction = 0;\nnext = first; flags = emitted = diverging = 0;",
    ...(options.fair ? layout.slots.flatMap((_, pid) => (pid % 32 === 0 ? [`enabled[${pid >> 5}] = 0;`] : [])) : []),
    scheduler.observing(testInvariants(scheduler)),
    `if (${scheduler.claimEnded()}) flags |= ${Status.ClaimEnded};`,
    `else if (${rawCode(context.program, layout.diverged)} !== 0) ${stutter}`,
    "else {",
    ...(reduced ? ampleTurns(scheduler) : []),
    `if (moveAll() === 0 && (${["false", ...invalidEnds].join(" || ")})) flags |= ${Status.Deadlocked};`,
    ...(stutters ? [`if (emitted === 0 && ${stutters}) ${stutter}`] : []),
    "}",
    "status[0] = flags | 0;\nreturn next;",
  ];
  return lines.join("\n");
}

function classify(scheduler: SchedulerCode): string {
  const { layout } = scheduler.context;
  if (!layout.claimSlot) return "return 0;";
  const mayCycle = new Map(layout.claims.map((claim) => [claim, cycleClasses(claim.type).mayCycle]));
  const bits = placeValue(
    scheduler.context,
    layout.claimSlot,
    ({ process, location }) =>
      (process.type.locations[location].accept ? ClaimClass.Accepting : 0) |
      (mayCycle.get(process)?.[location] ? ClaimClass.MayCycle : 0),
  );
  return `return ${bits.replace("S[", "states[offset + ")};`;
}

/** Defines the functions of a `Machine`, and returns their names. */
export function defineSearchEntries(scheduler: SchedulerCode): string[] {
  const { program, options, layout } = scheduler.context;
  const load = forEachWord(layout.words, (word) => `S[${word}] = states[offset + ${word}];`);
  defineEmitting(scheduler);
  const body = (reduced: boolean): string => `${load}\n${expand(scheduler, reduced)}`;
  return [
    program.define("start", ["claim"], () => `${RESET}\n${scheduler.start()}\nstatus[0] = flags;\nreturn next;`),
    program.defineLast("expand", ["states", "offset", "first"], () => body(true)),
    program.define("expandFully", ["states", "offset", "first"], () => body(false)),
    program.define("classify", ["states", "offset"], () => classify(scheduler)),
    program.define("probe", ["states", "offset"], () => {
      const values = (options.probes ?? []).map(
        (probe, index) => `probes[${index}] = ${scheduler.observer.value(probe)};`,
      );
      return `${load}\n${scheduler.observing(values.join("\n"))}\nstatus[0] = bad === 0 ? 0 : ${Status.RunTimeError};\nbad = 0;\nreturn probes;`;
    }),
  ];
}
