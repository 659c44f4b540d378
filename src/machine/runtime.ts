import { DeferredSteps } from "./deferred-steps";
import { fixedWords } from "./fixed-words";
import { type Machine, type MachineCode, type Miss, Outgrown } from "./machine";
import { TurnMemo } from "./turn-memo";
import { UndoLog } from "./undo-log";

/** Receives what code that was generated with `profile` sees. */
export interface Observer {
  observe(cell: number, value: number): void;
  observeProcess(index: number): void;
}

const BATCH_LIMIT = 1024;
const UNOBSERVED: Observer = { observe: () => {}, observeProcess: () => {} };

let loaded = 0;

function outgrow(miss: Miss): never {
  throw new Outgrown(miss);
}

/** Runs generated code. `S` is the state that it works on, and `extras` is what its mode needs besides. */
export function loadCode<EntryPoints>(code: MachineCode, S: Int32Array, extras: object): EntryPoints {
  const runtime = {
    S,
    marks: code.marks,
    undo: new UndoLog(S),
    missValue: (cell: number, value: number) => outgrow({ kind: "value", cell: code.cellNames[cell - 1], value }),
    missProcess: (pid: number, processType: number, channelBase: number) =>
      outgrow({ kind: "process", pid, processType, channelBase }),
    missFanOut: () => outgrow({ kind: "fanOut" }),
    ...extras,
  };
  // V8 specialises functions to their constants only while their source has been loaded once.
  return new Function("runtime", `${code.source}// ${loaded++}`)(runtime);
}

interface SearchEntries extends Pick<Machine, "expand" | "expandFully" | "classify" | "probe"> {
  start(claim: number): number;
}

export function createMachine(code: MachineCode, deadline: number, observer?: Observer): Machine {
  return loadMachines(code, deadline, observer)(code.claim);
}

/** Gives a machine for any of the code's claims. They share their buffers, so only one can be in use at a time. */
export function loadMachines(code: MachineCode, deadline: number, observer = UNOBSERVED): (claim: number) => Machine {
  const S = fixedWords(code.workWords);
  const capacity = BATCH_LIMIT + code.maxFanOut;
  const buffers = {
    successors: fixedWords(capacity * code.words),
    movers: new Uint8Array(capacity),
    status: fixedWords(1),
    enabled: fixedWords(code.enabledWords),
  };
  const entryPoints = loadCode<SearchEntries>(code, S, {
    ...buffers,
    ...observer,
    capacity,
    createMemo: (pids: number, masks: number[]) => new TurnMemo(S, buffers.successors, code.words, pids, masks),
    probes: fixedWords(code.probeCount),
    loops: new DeferredSteps(S, code.maxLoopStates, deadline),
    claimLoops: new DeferredSteps(S, code.maxLoopStates, deadline),
  });
  return (claim) => ({
    code: { ...code, claim },
    batchLimit: BATCH_LIMIT,
    ...buffers,
    ...entryPoints,
    start: () => entryPoints.start(claim),
  });
}
