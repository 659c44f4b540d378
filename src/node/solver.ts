import type { Z3LowLevel } from "z3-solver";
import { errorCode } from "./text-file";

/** The solver, or a sentence on why there is none. It is an optional dependency, and in no bundle. */
export async function loadSolver(): Promise<Z3LowLevel | string> {
  try {
    const { init }: typeof import("z3-solver") = require("z3-solver");
    return await init();
  } catch (error) {
    return errorCode(error) === "MODULE_NOT_FOUND"
      ? "the package z3-solver is not installed"
      : `the solver could not start (${(error as Error).message.split("\n")[0]})`;
  }
}
