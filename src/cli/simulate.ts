import { type Command, Option } from "commander";
import { createStepper } from "../compile/stepper/stepper";
import type { Model } from "../ir/model";
import { heapRoom } from "../node/heap";
import { loadModelFile } from "../node/model-file";
import { writeOutput } from "../node/output-file";
import { htmlPieces } from "../report/html/html";
import { simulationPage } from "../report/html/page-data";
import { jsonPieces } from "../report/json";
import { EMPTY_REPORT } from "../report/report";
import { Dialogue } from "../report/text/dialogue";
import { randomRunsLines, simulationLines } from "../report/text/simulation-view";
import { printableOutput } from "../report/text/terminal";
import { isFailure } from "../trace/choices";
import { Session } from "../trace/simulate/session";
import { DEFAULT_STEPS, newSeed, type Simulation, simulate, violatedCheck } from "../trace/simulate/simulate";
import { ExitStatus } from "./exit-status";
import { commandHost } from "./host";
import { interruptible } from "./interrupt";
import {
  addSourceOptions,
  addViewOptions,
  bytes,
  collect,
  type SourceFlags,
  seconds,
  stepsNeeded,
  type ViewFlags,
  wholeNumber,
} from "./options";
import { showReport, terminalOf, write } from "./output";
import { REPORT_FILES, refusesOutputs } from "./output-plan";

interface SimulateFlags extends SourceFlags, ViewFlags {
  readonly seed?: number;
  readonly steps: number;
  readonly interactive?: boolean;
  readonly runs?: number;
  readonly ltl?: readonly string[];
  readonly maxTime?: number;
  readonly maxMemory?: number;
}

/** A run, and whether the model printed anything on the way. */
type Played = { readonly simulation: Simulation | undefined; readonly hasPrinted: boolean };

function forRuns(flags: string, description: string): Option {
  return new Option(flags, `with --runs: ${description}`).implies({ runs: 1 });
}

export function addSimulateCommand(program: Command): void {
  const command = program
    .command("simulate")
    .description("run the model at random or move by move")
    .argument("<model>", "a Promela file or a Petri net")
    .option("--seed <n>", "repeat the run that this seed gives (default: a new one)", wholeNumber(0))
    .option("--steps <n>", "cut a random run off after this many steps", wholeNumber(0), DEFAULT_STEPS)
    .addOption(new Option("-i, --interactive", "choose each move, with undo").conflicts(["json", "runs"]))
    .option(
      "--runs <n>",
      "make this many fast runs, and stop at a failed assertion, deadlock or invariant",
      wholeNumber(1),
    )
    .addOption(forRuns("--ltl <invariant>", "check this too (repeatable)").argParser(collect))
    .addOption(forRuns("--max-time <seconds>", "stop after this long").argParser(seconds))
    .addOption(forRuns("--max-memory <size>", "memory, such as 500M (default: what is free)").argParser(bytes))
    .addHelpText(
      "after",
      "\nExamples:\n  whorl simulate lock.pml --seed 7 --steps 50\n  whorl simulate lock.pml --runs 100000\n  whorl simulate lock.pml -i",
    );
  addViewOptions(addSourceOptions(command)).action(run);
}

async function run(path: string, flags: SimulateFlags, command: Command): Promise<void> {
  if (await refusesOutputs(flags, [path])) return;
  if (flags.runs !== undefined) return runMany(path, flags);
  const loaded = loadModelFile(path, { defines: flags.define, includeDirectories: flags.include });
  const { warnings } = loaded;
  if (loaded.kind === "refused") {
    process.exitCode = ExitStatus.BadInput;
    return showReport({ ...EMPTY_REPORT, errors: loaded.errors, warnings }, flags.json ? "json" : "none");
  }
  if (!flags.json) await showReport({ ...EMPTY_REPORT, warnings }, "none");

  const seed = flags.seed ?? newSeed();
  const { simulation, hasPrinted } = await (flags.interactive ? converse : play)(loaded.model, seed, flags);
  if (!simulation) return;
  const hasFailed = violatedCheck(simulation.end) !== undefined;
  const error =
    flags.html &&
    writeOutput(flags.html, REPORT_FILES.html, htmlPieces(simulationPage(simulation, loaded.model.files)));
  const errors = error ? [error] : [];
  process.exitCode = error ? ExitStatus.BadInput : hasFailed ? ExitStatus.Violated : ExitStatus.Holds;
  if (flags.json) return write(process.stdout, jsonPieces({ results: [simulation], errors, warnings }));

  // A chart that nobody asked for would push the model's own output off the screen.
  const view = hasPrinted && !hasFailed && command.getOptionValueSource("trace") === "default" ? "none" : flags.trace;
  await write(process.stdout, simulationLines(simulation, view, terminalOf(process.stdout)), "\n");
  await showReport({ ...EMPTY_REPORT, errors }, "none");
}

async function runMany(file: string, flags: SimulateFlags): Promise<void> {
  const { simulateRuns } = await import("../library/simulate");
  const { runs, steps, seed, ltl, maxTime, maxMemory, define: defines, include: includeDirectories } = flags;
  const options = {
    runs,
    steps,
    seed,
    ltl,
    maxTime,
    maxMemory,
    defines,
    includeDirectories,
    maxSteps: stepsNeeded(flags),
  };
  const { report, sources } = await interruptible((signal) =>
    simulateRuns(commandHost(), { file }, { ...options, signal }),
  );
  const result = report.results.at(0);
  const error =
    result && flags.html && writeOutput(flags.html, REPORT_FILES.html, htmlPieces(simulationPage(result, sources)));
  const errors = [...report.errors, ...(error ? [error] : [])];
  const status =
    result?.end === "stopped"
      ? ExitStatus.Inconclusive
      : result?.end === "passed"
        ? ExitStatus.Holds
        : ExitStatus.Violated;
  process.exitCode = errors.length > 0 ? ExitStatus.BadInput : status;
  if (flags.json) return write(process.stdout, jsonPieces({ ...report, errors }));
  await showReport({ ...EMPTY_REPORT, errors, warnings: report.warnings }, "none");
  if (result) await write(process.stdout, randomRunsLines(result, flags.trace, terminalOf(process.stdout)), "\n");
}

/** The simulation is undefined if the reader of the output has left. */
async function play(model: Model, seed: number, flags: SimulateFlags): Promise<Played> {
  let simulation: Simulation | undefined;
  let lastText = "";
  function* output(): Generator<string> {
    const running = simulate(model, { seed, steps: flags.steps, maxTraceSteps: stepsNeeded(flags), room: heapRoom });
    for (let next = running.next(); !simulation; next = running.next()) {
      if (next.done) simulation = next.value;
      else if (!flags.json && next.value !== "") {
        lastText = next.value;
        yield printableOutput(lastText);
      }
    }
    if (lastText !== "") yield lastText.endsWith("\n") ? "\n" : "\n\n";
  }
  await write(process.stdout, output());
  return { simulation, hasPrinted: lastText !== "" };
}

async function converse(model: Model, seed: number, flags: SimulateFlags): Promise<Played> {
  const stepper = createStepper(model);
  const start = stepper.initial();
  if (isFailure(start)) return play(model, seed, flags);
  const session = new Session(model, stepper, start, seed);
  const dialogue = new Dialogue(session, flags.trace, terminalOf(process.stdout));
  // Loading it would slow the start of every other command.
  const { createInterface } = await import("node:readline");
  await write(process.stdout, [...dialogue.help(), ...dialogue.question()], "\n");
  const input = createInterface({ input: process.stdin, output: process.stdout });
  let isOpen = true;
  input.on("close", () => {
    isOpen = false;
  });
  input.prompt();
  for await (const line of input) {
    if (line.trim() === "q") break;
    await write(process.stdout, dialogue.answer(line.trim()), "\n");
    await write(process.stdout, dialogue.question(), "\n");
    if (isOpen) input.prompt();
  }
  input.close();
  await write(process.stdout, ["\n"]);
  return { simulation: session.simulation(stepsNeeded(flags)), hasPrinted: false };
}
