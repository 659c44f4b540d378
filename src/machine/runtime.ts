import { DeferredSteps } from "./deferred-steps";
import { fixedWords } from "./fixed-words";
import { BATCH_LIMIT, type Machine, type MachineCode, type Miss, Outgrown } from "./machine";
import { StubbornSets } from "./stubborn-sets";
import { TurnMemo } from "./turn-memo";
import { UndoLog } from "./undo-log";

/** The part of a machine's code that is printed at once, and a way to print each further part when it is reached. */
export interface PartialSource {
  readonly first: string;
  readonly more: (part: number) => string;
}

type EntryPoints = Pick<Machine, "start" | "expand" | "expandFully" | "classify" | "probe">;

let loaded = 0;

function outgrow(miss: Miss): never {
  throw new Outgrown(miss);
}

/** Loads generated code. `S` is the state that it works on. */
export function createMachine(code: MachineCode, partial?: PartialSource): Machine {
  const S = fixedWords(code.workWords);
  const capacity = BATCH_LIMIT + code.maxFanOut;
  const buffers = {
    successors: fixedWords(capacity * code.words),
    movers: new Uint8Array(capacity),
    status: fixedWords(1),
    enabled: fixedWords(code.enabledWords),
    stubbornSets: code.stubborn && new StubbornSets(code.stubborn),
  };
  const runtime = {
    ...buffers,
    S,
    capacity,
    words: fixedWords,
    marks: code.marks,
    probes: fixedWords(code.probeCount),
    undo: new UndoLog(S),
    loops: new DeferredSteps(code.maxLoopBytes),
    claimLoops: new DeferredSteps(code.maxLoopBytes),
    more: partial?.more,
    createMemo: (pids: number, masks: number[]) => new TurnMemo(S, buffers.successors, code.words, pids, masks),
    missValue: (variable: number, value: number) => outgrow({ kind: "value", variable, value }),
    missFanOut: () => outgrow({ kind: "fanOut" }),
  };
  // V8 specialises functions to their constants only while their source has been loaded once.
  const entryPoints: EntryPoints = new Function("runtime", `${partial?.first ?? code.source}// ${loaded++}`)(runtime);
  return { code, batchLimit: BATCH_LIMIT, ...buffers, ...entryPoints };
}
