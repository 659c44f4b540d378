import { existsSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Model } from "../ir/model";
import { formatAutomaton, translateLtl } from "../library/ltl";
import { readIncluded } from "../node/model-file";
import { writeOutput } from "../node/output-file";
import { bundlePath } from "../node/resources";
import { readTextFile } from "../node/text-file";
import { expandedLines } from "../promela/syntax/spin-text";
import { checkNames } from "../verify/checks";
import { claimLines, claimsOf } from "./spin/claims";
import { SPIN_HELP } from "./spin/help";
import { parsePanOptions } from "./spin/pan-options";
import { panScript, panSource } from "./spin/pan-program";
import { VERSION_LINE } from "./spin/pan-report";
import { dialogueText, simulationText } from "./spin/runs";
import { loadSource, type Sealed, type Source } from "./spin/source";
import { parseSpinOptions, type SpinOptions } from "./spin/spin-options";
import { fail, failWith, showLines, showRun, showWarnings, statusAfterWriting } from "./spin-output";
import { pan, runPan } from "./spin-pan";
import { findTrail, replay } from "./spin-trails";

/** The first argument when a generated `pan` is the caller. */
const AS_PAN = "--as-pan";
/** SPIN writes these beside `pan.c`, and scripts copy and remove them by name. */
const COMPANIONS = ["pan.b", "pan.h", "pan.m", "pan.p", "pan.t"];
const FORMULAS_FILE = "_spin_nvr.tmp";

/** Gives the exit status. */
export async function spin(args: readonly string[]): Promise<number> {
  if (args[0] === AS_PAN) return runPan(args.slice(1), JSON.parse(readFileSync(0, "utf8")));
  const options = parseSpinOptions(args);
  if (options.kind === "refused") return fail("spin", options.reason);
  const status = await runJob(options);
  if (options.showsStatus) await showLines([`Exit-Status ${status}`]);
  return status;
}

async function runJob(options: SpinOptions): Promise<number> {
  if (options.job === "help" || options.job === "version") {
    await showLines([options.job === "help" ? SPIN_HELP.trimEnd() : VERSION_LINE]);
    return 0;
  }
  const { model: path, defines, includeDirectories, formulaFile } = options;
  const formula = formulaFile === undefined ? options.formula : readTextFile(formulaFile, "the formula");
  if (typeof formula === "object") return failWith([formula]);
  if (path === undefined) {
    return formula === undefined ? fail("spin", "no model given; try 'whorl spin --help'") : printClaim(formula);
  }
  const text = readTextFile(path, "the model");
  if (typeof text !== "string") return failWith([text]);
  if (options.job === "replay") {
    const trail = options.trailFile ?? findTrail(path, options.trailNumber);
    return replay(trail, (reading) => loadSource({ path, text, ...reading }, readIncluded), options);
  }
  // An #include looks beside the model, but -N names its file from the working directory.
  const claimFile = options.claimFile && (basename(path) === path ? options.claimFile : resolve(options.claimFile));
  const ltl = formula === undefined ? [] : [`!(${formula.trim()})`];
  return runModel({ path, text, defines, includeDirectories, ltl, claimFile }, options);
}

async function printClaim(formula: string): Promise<number> {
  const translated = translateLtl(formula);
  if (translated.kind === "refused") return failWith(translated.errors);
  await showWarnings(translated.warnings);
  // SPIN's claims end in an assertion, and scripts look for the words that pan then prints.
  const claim = formatAutomaton(translated, "never").replace(/skip\n}\n$/, "assert(false)\n}");
  await showLines([claim.trimEnd()]);
  return 0;
}

async function runModel(source: Source, options: SpinOptions): Promise<number> {
  const panOptions = parsePanOptions(options.panArguments);
  if (panOptions.kind === "refused") return fail("spin", panOptions.reason);
  const loaded = loadSource(source, readIncluded);
  await showWarnings(loaded.warnings);
  if (loaded.kind === "refused") return failWith(loaded.errors);
  const { model } = loaded;
  if (options.job === "simulate") return simulate(model, options);
  if (options.job === "expand") {
    await showLines(loaded.syntax ? [...expandedLines(loaded.syntax)] : []);
    return 0;
  }
  await showLines(options.misplaced.map((flag) => `warning: as in SPIN, ${flag} has no effect before -run`));
  await showLines(claimLines(claimsOf(model, source), model));
  const sealed: Sealed = { ...source, included: model.files.slice(1).map(({ path, text }) => [path, text]) };
  if (options.job === "generate") return generate(model, sealed);

  // Scripts go on to run or remove the pan that SPIN leaves behind. The search itself does not need it.
  const defines = options.panArguments.filter((argument) => argument.startsWith("-D"));
  const unwritten = writeOutput("pan", "pan", [panScript([...panCommand(), ...defines], sealed)], "executable");
  if (unwritten) await showWarnings([unwritten]);
  // As in SPIN, -run looks at accept labels unless it is told to do something else.
  const wantsLabels = checkNames(model).includes("acceptance");
  const acceptance = panOptions.acceptance ?? (wantsLabels && !panOptions.safety && !panOptions.progress);
  return pan(model, source, { ...panOptions, acceptance });
}

async function simulate(model: Model, options: SpinOptions): Promise<number> {
  const seed = options.seed ?? Math.floor(Math.random() * 2 ** 31);
  const answers = options.interactive ? createInterface({ input: process.stdin }) : undefined;
  const status = await showRun(
    answers ? dialogueText(model, answers[Symbol.asyncIterator](), options) : simulationText(model, seed, options),
  );
  answers?.close();
  if (options.showsSeed) await showLines([`seed used: ${seed}`]);
  return status;
}

function panCommand(): string[] {
  return [process.execPath, bundlePath("whorl-spin"), AS_PAN];
}

async function generate(model: Model, sealed: Sealed): Promise<number> {
  const hasFormulas = model.properties.some(({ kind }) => kind === "ltl");
  const placeholder = ['/* Written by "whorl spin -a" for scripts that expect this file. Only pan.c is needed. */\n'];
  const fault = writeOutput("pan.c", "the verifier", panSource(panCommand(), sealed));
  // Only their names matter, so those that are there already stay as they are.
  const missing = [...COMPANIONS, ...(hasFormulas ? [FORMULAS_FILE] : [])].filter((name) => !existsSync(name));
  return statusAfterWriting(fault ? [fault] : missing.map((name) => writeOutput(name, name, placeholder)));
}
