import type { MachineCode } from "../../machine/machine";
import type { PartialSource } from "../../machine/runtime";
import type { StubbornPlan } from "../../por/stubborn/plan";
import { once } from "../../system/lazy";
import { Specialiser } from "../../system/specialise";
import type { TransitionSystem } from "../../system/system";
import type { Bounds } from "../../system/variable";
import { type Layout, layOut, valueStartsOf } from "../layout/layout";
import { CommandPrinter } from "./commands";
import { EntryPointPrinter } from "./entry-points";
import { MemoPrinter, memoisedTurns } from "./memo";
import { Program } from "./program";

export interface GenerateOptions {
  readonly marks: Uint8Array;
  /** See `CompilerOptions`. */
  readonly marksAlways?: boolean;
  /** Report which processes are enabled. */
  readonly fair: boolean;
  /** With more locations than this, each is printed when it is first reached. */
  readonly maxEagerLocations?: number;
  readonly stubborn?: StubbornPlan;
}

export interface Generated {
  readonly layout: Layout;
  /** All of a `MachineCode` but the room for one expansion. Asking for `source` prints whatever was postponed. */
  readonly describe: (room: Pick<MachineCode, "maxFanOut" | "maxLoopBytes">) => MachineCode;
  /** The code for one machine in this thread. */
  readonly print: () => PartialSource;
}

/** Printing this many takes about as long as V8 does to warm up. */
const MAX_EAGER_LOCATIONS = 1000;

/** The generated code's view of src/machine/runtime.ts. */
const RUNTIME = `const { S, successors, movers, capacity, status, enabled, probes, marks, undo, loops, claimLoops } = runtime;
const { createMemo, missValue, missFanOut, more } = runtime;`;

/**
 * `next` is the index of the next successor, and `emitted` counts the system's successors, each of which the claim may
 * turn into any number. `flags` collects the `Status`, and `bad` says that a term has failed. `diverging` is set once a
 * turn has looped for ever. `var` spares each use the test for an uninitialised `let`.
 */
const REGISTERS =
  "var next = 0, emitted = 0, flags = 0, bad = 0, mover = 0, fuel = 0, claimFuel = 0, merging = 0, diverging = 0;";

/** A direct `eval` lets a later part see the first one's registers and functions. */
const POSTPONING = `const late = {};
function load(part) { return eval(more(part)); }
function postponed(parts) {
const table = parts.map((part, key) => () => (table[key] = load(part))());
return table;
}`;

function print(
  system: TransitionSystem,
  specialiser: Specialiser,
  layout: Layout,
  options: GenerateOptions,
  isLazy: boolean,
): PartialSource & { readonly processCount: number } {
  const printing = { program: new Program(), specialiser, layout };
  const { program } = printing;
  const postponed: (() => string)[] = [];
  const postpone = isLazy ? (later: () => string): number => postponed.push(later) - 1 : undefined;
  const marks = options.marksAlways ? new Uint8Array(options.marks.length) : options.marks;
  const commands = new CommandPrinter(printing, { ...options, marks, postpone });
  // A claim's step would make every turn depend on most of the state.
  const turns =
    system.claim || isLazy || options.marksAlways ? [] : memoisedTurns(specialiser.command(system.next), layout.words);
  if (turns.length > 0) commands.memo = new MemoPrinter(printing, commands, turns, system.variables);
  const entryPoints = new EntryPointPrinter(printing, commands, system, options.fair, options.stubborn).define();
  const first = `"use strict";
${RUNTIME}
const imul = Math.imul, continuations = [];
${REGISTERS}
${isLazy ? POSTPONING : ""}
${program.finishPart()}
return { ${entryPoints.join(", ")} };
`;
  function more(part: number): string {
    const name = postponed[part]();
    return `${program.finishPart()}\n${name};`;
  }
  return { first, more, processCount: commands.processCount };
}

/** Prints a transition system as JavaScript over packed states, which checks each write against the bounds. */
export function generate(system: TransitionSystem, bounds: Bounds, options: GenerateOptions): Generated {
  const { marks, fair, maxEagerLocations = MAX_EAGER_LOCATIONS } = options;
  const layout = layOut(bounds);
  const specialiser = new Specialiser(bounds);
  const locations = [...layout.fields.values()].reduce((count, { listed }) => count + (listed?.length ?? 0), 0);
  const whole = once(() => print(system, specialiser, layout, options, false));
  const isLazy = locations > maxEagerLocations;
  let unused = isLazy ? print(system, specialiser, layout, options, true) : undefined;
  const { processCount } = unused ?? whole();
  return {
    layout,
    print(): PartialSource {
      // Later parts build on those before them, so two machines cannot share them.
      const source = isLazy ? (unused ?? print(system, specialiser, layout, options, true)) : whole();
      unused = undefined;
      return source;
    },
    describe: ({ maxFanOut, maxLoopBytes }) => ({
      get source(): string {
        return whole().first;
      },
      ...{ maxFanOut, maxLoopBytes, marks, words: layout.words, workWords: layout.workWords },
      valueStarts: valueStartsOf(layout),
      enabledWords: fair ? Math.max(1, Math.ceil(processCount / 32)) : 0,
      probeCount: system.labels.length,
      assumptions: system.assumptions,
      stubborn: options.stubborn?.tables,
    }),
  };
}
