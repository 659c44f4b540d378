import type { SchedulerCode } from "./scheduler";
import { placeSwitch, processCount } from "./slots";
import { Wanted } from "./wanted";

/** Runs the code for the `Wanted` moves, with `timeout` as the low bit of `entry`, and counts all that there are. */
function offering(code: string): string {
  return `timeout = entry & 1; wanted = which; offered = 0;
${code}
timeout = kept = undo.top = 0; wanted = ${Wanted.All};
return offered;`;
}

function turn(scheduler: SchedulerCode): string {
  const { layout, program } = scheduler.context;
  const turns = layout.slots.map((slot, pid) => program.define(`turn${pid}`, [], () => `${scheduler.dispatch(slot)};`));
  return `${program.constant(`[${turns.join(", ")}]`)}[entry >> 1]?.();`;
}

/** The steps of one process, if a search would merge them. */
function moveMerged(scheduler: SchedulerCode): string {
  const turns = scheduler.context.layout.slots.map((slot, pid) => {
    const cases = placeSwitch(scheduler.context, slot, ({ process, location }) => {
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
    return `const control = continuation === 0 ? 0 : continuation * 2 + timeout;
if (wanted === ${Wanted.All}) report(control, actor, partner, channel, values, failure, badValue);
else if (wanted === offered) { kept = 1; reportKept(control, actor, partner, values, failure); }
offered++;
channel = failure = 0; values = NO_VALUES;`;
  });
  program.define("emit", [], () => "pause(0);");
  program.define("store", [], () => "reportClaim();");
  program.define("error", [], () => "failure = bad; bad = 0;\npause(0);");
  return [
    "moveAll",
    "moveClaim",
    program.define("start", ["claim"], () => scheduler.start()),
    program.define("countProcesses", [], () => `return ${processCount(scheduler.context)};`),
    program.define("turn", ["entry", "which"], () => offering(turn(scheduler))),
    program.define("moveMerged", ["pid"], () => moveMerged(scheduler)),
    program.define("resume", ["entry", "which"], () => offering("continuations[entry >> 1]();")),
    program.define("probe", [], () => {
      const values = (options.probes ?? []).map(
        (probe) => `(t = ${scheduler.observer.value(probe)}, unfailing(true) ? t : undefined)`,
      );
      return `${scheduler.observing(`const probed = [${values.join(", ")}];`)}\nreturn probed;`;
    }),
  ];
}
