import { Coverage } from "../../../compile/codegen/coverage";
import { ShapeLearner } from "../../../compile/shape/learner";
import type { Shape } from "../../../compile/shape/shape";
import { hasCellsOf } from "../../../compile/simplify/compare";
import { rehearseRuns } from "../../../compile/stepper/rehearsal";
import type { Model } from "../../../ir/model";

const REMEMBERED_LEARNERS = 8;

/** What the searches of one model have found out, and those after them need not. It never decides a verdict. */
export class Experience {
  readonly coverage: Coverage;
  /** Latest first. */
  private learners: readonly ShapeLearner[] = [];

  constructor(readonly model: Model) {
    this.coverage = new Coverage(model);
  }

  /** For a simplification of the model. `wordsFor` gives the size of its states under a shape. */
  learnerFor(simplified: Model, wordsFor: (shape: Shape) => number): ShapeLearner {
    const sampled = this.learners.find((learner) => learner.isNarrow && hasCellsOf(learner.model, simplified));
    return (
      sampled?.narrowForModel(simplified, wordsFor) ??
      this.learners.at(0)?.forModel(simplified) ??
      new ShapeLearner(simplified, rehearseRuns(simplified))
    );
  }

  noteUse(learner: ShapeLearner): void {
    this.learners = [...new Set([learner, ...this.learners])].slice(0, REMEMBERED_LEARNERS);
  }
}
