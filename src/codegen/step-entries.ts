import type { SchedulerCode } from "./scheduler";
import { placeSwitch, processCount } from "./slots";

/** Tries processes at random, by a linear congruential sequence, until one moves; after many misses, all of them. */
function moveSome(scheduler: SchedulerCode): string {
  const cases = scheduler.context.layout.slots.map(
    (slot, pid) => `case ${pid}: if (${scheduler.dispatch(slot)} !== 0) return 1; break;`,
  );
  return `const count = ${processCount(scheduler.context)};
for (let tries = 0; tries < count; tries++) {
draw = (Math.imul(draw, 1664525) + 1013904223) | 0;
switch (((draw >>> 9) * count) >>> 23) {\n${cases.join("\n")}\n}
}
return moveAll();`;
}

/** The steps of one process, if a search would merge them. */
function moveMerged(scheduler: SchedulerCode): string {
  const turns = scheduler.context.layout.slots.map((slot, pid) => {
    const cases = placeSwitch(slot, ({ process, location }) => {
      const code = scheduler.processes.get(process);
      const condition = code?.mergeCondition(location);
      return condition && `if (${condition}) ${code?.at(location)}();`;
    });
    return cases && `if (pid === ${pid}) ${cases}`;
  });
  return turns.filter(Boolean).join("\n");
}

/** Defines the functions that a `StepMachine` calls, and returns their names. */
export function defineStepEntries(scheduler: SchedulerCode): string[] {
  const { program, options } = scheduler.context;
  program.define("pause", ["continuation"], () => {
    return `report(continuation === 0 ? 0 : continuation * 2 + timeout, actor, partner, channel, values, failure, badValue);
channel = failure = 0; values = NO_VALUES;`;
  });
  program.define("emit", [], () => "pause(0);");
  program.define("store", [], () => "reportClaim();");
  program.define("error", [], () => "failure = bad; bad = 0;\npause(0);");
  return [
    "moveAll",
    "moveClaim",
    program.define("start", [], () => scheduler.start()),
    program.define("moveSome", ["draw"], () => moveSome(scheduler)),
    program.define("moveMerged", ["pid"], () => moveMerged(scheduler)),
    program.define(
      "resume",
      ["entry"],
      () => "timeout = entry & 1;\nt = continuations[entry >> 1]();\ntimeout = 0;\nreturn t;",
    ),
    program.define("probe", [], () => {
      const values = (options.probes ?? []).map(
        (probe) => `(t = ${scheduler.observer.value(probe)}, unfailing(true) ? t : undefined)`,
      );
      return `${scheduler.observing(`const probed = [${values.join(", ")}];`)}\nreturn probed;`;
    }),
  ];
}
