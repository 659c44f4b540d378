import { checkpoint, Interrupted } from "../../src/base/limits";
import type { Engine } from "../../src/engines/engine";
import { NO_FIGURES, type Verdict } from "../../src/engines/result";

/** Does what a comment in the model tells it to, whatever the model means. It takes no check of deadlock. */
export const toyRival: Engine = {
  name: "symbolic",
  obstacle: (_, { kind }) => (kind === "deadlock" ? "It cannot take deadlock." : undefined),
  decide({ model, checks }, supervisor) {
    const order = /rival (\w+)/.exec(model.files[0].text)?.[1];
    const names = checks.map(({ check }) => check);
    const answer = (verdict: Verdict): void =>
      supervisor.report({
        results: names.map((check) => ({ ...NO_FIGURES, check, verdict, notes: [] })),
        warnings: [],
      });
    supervisor.progress(names, { ...NO_FIGURES, states: 1e30 });
    if (order === "throws") throw new Error("broken");
    if (order === "lies") return answer({ kind: "violated", run: { choices: [] } });
    if (order === "hoards" || order === "restarts") {
      supervisor.progress(names, { ...NO_FIGURES, depth: 7, bytes: supervisor.maxBytes });
      throw new Interrupted("memory-limit");
    }
    // Longer than a first turn without a thread.
    for (const end = order === "spins" ? Infinity : Date.now() + 150; Date.now() < end; ) checkpoint(100);
    answer({ kind: "holds" });
  },
};
