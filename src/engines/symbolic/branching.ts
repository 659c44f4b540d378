import type { Fairness } from "../../machine/search";
import type { CtlCheck } from "../check";
import { atomExpressions } from "../claims";
import { CANNOT_START, ctlVerdict, explain, FAULTY_ATOM } from "../ctl/explanation";
import { NormalForm } from "../ctl/normal-form";
import type { Problem, Supervisor } from "../engine";
import type { Verdict } from "../result";
import { EMPTY } from "./diagrams/forest";
import { coverageOf, errorNotes } from "./findings";
import { Labelling } from "./labelling";
import { Meter } from "./meter";
import { explore } from "./reachability";
import { obligationsOf, structureOf } from "./structure";
import { subjectOf } from "./subject";
import { byTurns } from "./turns";

function verdictOn({ formula, text, atoms }: CtlCheck, labelling: Labelling, fairness: Fairness): Verdict {
  const form = new NormalForm();
  const value = [true, false].find((one) => labelling.holdsAtStart(form.of(formula, one)));
  if (value === undefined) return ctlVerdict(text, "faulty", labelling.runTo(labelling.faulty), FAULTY_ATOM);
  const evidence = labelling.evidence(form.of(formula, value));
  if (value && evidence.stages.length === 0) return { kind: "holds" };
  const texts = atoms.map((atom) => atom.text);
  return ctlVerdict(text, value ? "holds" : "fails", evidence.run, explain(evidence, texts, fairness));
}

/** Decides formulas of CTL on one set of reachable states. */
export function checkBranching(problem: Problem, checks: readonly CtlCheck[], supervisor: Supervisor): void {
  const { fairness } = problem;
  const subject = subjectOf(problem, { labels: checks.flatMap(({ atoms }) => atomExpressions(atoms)) });
  const names = checks.map(({ check }) => check);
  const meter = new Meter(supervisor, names);
  const exploration = explore(subject.system, meter, () => names.some((name) => supervisor.isWanted(name)));
  if (!exploration.isComplete) return;
  const { space, reached } = exploration;
  const structure = structureOf(exploration);
  meter.count(exploration.storedCount(), true);
  const obligations = obligationsOf(structure, fairness);
  const [{ warnings }, notes] = [coverageOf(subject, exploration), errorNotes(exploration)];
  const labels = [...space.system.labels];
  const jobs = checks.map((check) => {
    const atoms = labels.splice(0, check.atoms.length);
    return () => {
      if (!supervisor.isWanted(check.check)) return;
      const verdict =
        reached === EMPTY
          ? ctlVerdict(check.text, "fails", { choices: [] }, CANNOT_START)
          : verdictOn(check, new Labelling(structure, obligations, atoms), fairness);
      supervisor.report({
        results: [meter.result(check.check, verdict, verdict.kind === "holds" ? notes : [])],
        warnings,
      });
    };
  });
  byTurns(space, jobs);
}
