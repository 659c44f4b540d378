import type { Context, GenerateOptions } from "../../../compile/codegen/context";
import { generate, layoutNeeds } from "../../../compile/codegen/generate";
import { layOut } from "../../../compile/layout/layout";
import type { ShapeLearner } from "../../../compile/shape/learner";
import { isTooRoomy } from "../../../compile/shape/room";
import type { Shape } from "../../../compile/shape/shape";
import { wander } from "../../../compile/shape/wander";
import { buildSystem, type System } from "../../../ir/instance";
import type { Machine, Miss } from "../../../machine/machine";
import { loadMachines, type Observer } from "../../../machine/runtime";
import { planAmpleSets } from "../../../por/ample";
import { type AmplePlan, planKey } from "../../../por/plan";
import type { ExplicitOptions } from "../options";
import { sampleSizeFor, settingsOf } from "../settings";
import type { Experience } from "./experience";
import type { Reduced } from "./reductions";

/** Where a job gets its machine, and a better one when the search has shown what it needs. */
export interface MachineSource {
  readonly isNarrow: boolean;
  compile(): { readonly machine: Machine; readonly context: Context };
  /** The number of states at which `improve` is due. */
  reviewAt(machine: Machine): number;
  /** Whether there is a better machine for a large search. If so, this one may have been used to find it. */
  improve(machine: Machine): boolean;
  /** False if the machine that it takes would not fit in the memory. */
  learn(miss: Miss, machine: Machine): boolean;
  /** For code that has thrown, and may have stopped anywhere. */
  discard(): void;
}

export interface Blueprint extends Pick<Reduced, "model" | "ample"> {
  readonly machine: Pick<GenerateOptions, "claims" | "invariants" | "probes" | "fair">;
}

/** All that is decided before code is written. */
interface Design {
  readonly system: System;
  readonly plan: AmplePlan | undefined;
}

/** Noting a value costs more than writing it, and one long loop can write any number. */
const MAX_OBSERVATIONS = 4_000_000;

/** Compiles a blueprint, and keeps the code until the guess behind its layout improves or fails. */
export class Compiler implements MachineSource {
  private readonly learner: ShapeLearner;
  private readonly wordsFor: (shape: Shape) => number;
  private latestDesign: Design | undefined;
  private loaded: { readonly machineFor: (claim: number) => Machine; readonly context: Context } | undefined;
  private observations = 0;
  /** The claim whose runs were sampled here. Another claim, or an earlier search, may have followed only some runs. */
  private sampledClaim: number | undefined;

  constructor(
    private readonly blueprint: Blueprint,
    private readonly experience: Experience,
    private readonly options: ExplicitOptions,
  ) {
    const { model, machine } = blueprint;
    const needs = layoutNeeds(model, machine);
    this.wordsFor = (shape) => layOut(buildSystem(model, shape), needs).words;
    this.learner = experience.learnerFor(model, this.wordsFor);
  }

  get isNarrow(): boolean {
    return this.learner.isNarrow;
  }

  compile(claim = 0): ReturnType<MachineSource["compile"]> {
    this.experience.noteUse(this.learner);
    if (!this.loaded) {
      const { system, plan } = this.design;
      const { code, context } = generate(system, {
        ...this.blueprint.machine,
        mode: "search",
        plan,
        coverage: this.experience.coverage,
        profile: !this.isNarrow,
        memoize: this.isNarrow,
      });
      this.options.onCode?.(code.source);
      const { deadline } = settingsOf(this.options);
      this.loaded = { machineFor: loadMachines(code, deadline, this.observerOf(context)), context };
    }
    return { machine: this.loaded.machineFor(claim), context: this.loaded.context };
  }

  reviewAt(machine: Machine): number {
    return this.isNarrow ? Number.POSITIVE_INFINITY : sampleSizeFor(machine, this.options);
  }

  improve(machine: Machine): boolean {
    if (this.isNarrow) return false;
    wander(machine);
    this.sampledClaim = machine.code.claim;
    this.learner.startNarrowing(this.wordsFor);
    this.discard();
    return true;
  }

  learn(miss: Miss, { code }: Machine): boolean {
    const { learner } = this;
    learner.learn(miss);
    this.discard();
    if (miss.kind === "value" && this.sampledClaim !== code.claim) learner.sampleAgain();
    if (!isTooRoomy(learner.room, code.workWords, settingsOf(this.options).maxBytes)) return true;
    // The next claim may need less.
    learner.resetRoom();
    return false;
  }

  discard(): void {
    this.latestDesign = this.loaded = undefined;
  }

  /** Whether the other, whose model is simplified alike, has the same ample sets and states no wider. */
  isMatchedBy(other: Compiler): boolean {
    return (
      other.wordsFor(other.design.system.shape) <= this.wordsFor(this.design.system.shape) &&
      planKey(other.design.plan) === planKey(this.design.plan)
    );
  }

  private get design(): Design {
    if (!this.latestDesign) {
      const { model, ample, machine } = this.blueprint;
      const system = buildSystem(model, this.learner.shape());
      const plan = ample && planAmpleSets(system, { ...ample, hasClaim: machine.claims !== undefined });
      this.latestDesign = { system, plan };
    }
    return this.latestDesign;
  }

  private observerOf({ cells, system }: Context): Observer {
    // A bit for each byte-sized value of each cell, since nearly every value has been seen before.
    const seen = new Int32Array(8 * (cells.items.length + 1));
    return {
      observe: (cell, value): void => {
        if (value >>> 8 === 0) {
          const word = 8 * cell + (value >> 5);
          if ((seen[word] & (1 << value)) !== 0) return;
          seen[word] |= 1 << value;
        }
        if (this.observations++ < MAX_OBSERVATIONS) this.learner.sawValue(cells.at(cell), value);
      },
      observeProcess: (index) => this.learner.sawProcess(system.processes[index]),
    };
  }
}
