import type { Compiled, Compiler } from "../../src/compile/compiler";
import { Outgrown } from "../../src/machine/machine";

/** Calls `explore` on each machine that the compiler gives, until one is neither outgrown nor unsound. */
export function onSoundMachine<Result>(
  compiler: Compiler,
  explore: (compiled: Compiled) => Result,
): Result | undefined {
  for (;;) {
    try {
      const result = explore(compiler.compile());
      if (compiler.isSound) return result;
      compiler.revise();
    } catch (error) {
      if (!(error instanceof Outgrown)) throw error;
      if (!compiler.learn(error.miss)) return undefined;
    }
  }
}
