import type { Engine } from "../../src/engines/engine";
import { solvingEngine } from "../../src/engines/smt/decide";
import { Z3 } from "../../src/engines/solver";
import { loadSolver } from "../../src/node/solver";
import type { VerifyOptions } from "../../src/verify/options";
import { check } from "../verify/support";

const module = await loadSolver();
if (typeof module === "string") throw new Error(module);

export const z3 = new Z3(module, 2 ** 31);

/** The engine on the calling thread. It runs out of time after so many slices of work. */
export function inProcess(slices = Infinity, loaded: object | string = module): Engine {
  return {
    ...solvingEngine,
    decide(problem, supervisor) {
      let left = slices;
      return solvingEngine.decide(problem, {
        ...supervisor,
        loadSolver: async () => loaded,
        limits: () => (left < 0 ? "time-limit" : undefined),
        progress(checks, figures) {
          left--;
          supervisor.progress(checks, figures);
        },
      });
    },
  };
}

export function solve(text: string, options: VerifyOptions = {}) {
  return check(text, { engine: "smt", rivals: [inProcess()], ...options });
}
