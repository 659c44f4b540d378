import { type Command, Option } from "commander";
import { unplacedDiagnostic } from "../base/diagnostic";
import { loadModelFile } from "../node/model-file";
import { drawAutomata } from "../report/graph/automata";
import { type Drawing, dotLines, mermaidLines, mermaidObstacle } from "../report/graph/drawing";
import { drawNet } from "../report/graph/net";
import { drawStateGraph } from "../report/graph/state-graph";
import { addExamples, addSourceOptions, type SourceFlags, wholeNumber } from "./options";
import { showProblems, write } from "./output";

const FORMATS = { dot: dotLines, mermaid: mermaidLines };
const DEFAULT_MAX_STATES = 1000;
const MOST_STATES = 10_000;

interface GraphFlags extends SourceFlags {
  readonly format: keyof typeof FORMATS;
  readonly automata?: boolean;
  readonly net?: boolean;
  readonly maxStates: number;
}

export function addGraphCommand(program: Command): void {
  const command = program
    .command("graph")
    .description("draw the state graph of a small model, or each process's automaton")
    .argument("<model>", "a Promela file or a Petri net")
    .option("--automata", "draw each proctype's automaton instead of the state graph")
    .option("--net", "draw a Petri net itself instead of its reachability graph")
    .addOption(new Option("--format <format>", "how it is written").choices(Object.keys(FORMATS)).default("dot"))
    .option("--max-states <n>", "refuse a larger state graph", wholeNumber(1, MOST_STATES), DEFAULT_MAX_STATES);
  addSourceOptions(command).action(graph);
  addExamples(
    command,
    "whorl graph lock.pml | dot -Tsvg > lock.svg",
    "whorl graph lock.pml --automata --format mermaid",
  );
}

async function graph(path: string, flags: GraphFlags): Promise<void> {
  const loaded = loadModelFile(path, { defines: flags.define, includeDirectories: flags.include });
  await showProblems(loaded.kind === "refused" ? loaded.errors : [], loaded.warnings);
  if (loaded.kind === "refused") return;
  if (loaded.model.net && (flags.net || flags.automata)) return print(path, [drawNet(loaded.model)], flags);
  if (flags.net) return showProblems([unplacedDiagnostic(path, "--net is for a Petri net; try --automata")], []);
  if (flags.automata) return print(path, drawAutomata(loaded.model), flags);
  const states = drawStateGraph(loaded.model, flags.maxStates);
  if (states.kind === "refused") return showProblems([unplacedDiagnostic(path, states.reason)], []);
  return print(path, [states.drawing], flags);
}

async function print(path: string, drawings: readonly Drawing[], { format }: GraphFlags): Promise<void> {
  await write(process.stdout, FORMATS[format](drawings), "\n");
  const obstacle = format === "mermaid" && mermaidObstacle(drawings);
  if (obstacle) await showProblems([], [unplacedDiagnostic(path, obstacle)]);
}
