import { buildSystem, type ProcessKey, type System } from "../../ir/instance";
import type { Model } from "../../ir/model";
import { typesRunBy } from "../../ir/traverse";
import { planAmpleSets } from "../../por/ample/planner";
import type { ReductionOptions } from "../../por/obstacles";
import type { AmplePlan } from "../../por/plan";
import type { Census, Survey } from "../../system/census";
import type { TransitionSystem } from "../../system/system";
import type { Bounds } from "../../system/variable";
import type { Evidence } from "../bounds/evidence";
import type { Foresight, SystemSource } from "../source";
import { censusOf } from "./census";
import { foresee } from "./foresee";
import { type Instances, keyOfBirth } from "./instances";
import { lateProcesses, processesAfter } from "./likely-processes";
import { instancesFor, ModelLowering, type Purpose } from "./model-lowering";

/** A Promela model as the engines see it. */
export class PromelaSource implements SystemSource {
  readonly instances: Instances;
  readonly system: TransitionSystem;
  readonly isOpen: boolean;
  /** `revise` may take rules away, or add cuts. */
  readonly reduced?: (bounds: Bounds, revise?: (plan: AmplePlan) => AmplePlan) => TransitionSystem;

  /** @param ample What partial-order reduction must preserve, if it is to be used. */
  constructor(
    private readonly model: Model,
    purpose: Purpose,
    ample?: ReductionOptions,
  ) {
    this.instances = instancesFor(model, purpose);
    this.system = new ModelLowering(this.instances, purpose).system();
    this.isOpen = model.processTypes.some((type) => typesRunBy(type).length > 0);
    if (!ample) return;
    this.reduced = (bounds, revise) => {
      const plan = planAmpleSets(this.within(bounds), { ...ample, hasClaim: purpose.claim !== undefined });
      return new ModelLowering(this.instances, purpose, revise?.(plan) ?? plan).system();
    };
  }

  widest(seen: Evidence, misses?: ReadonlyMap<string, number>): Bounds {
    const { model, instances } = this;
    const started = instances.births.flatMap((birth, type) =>
      [...(seen.of(birth) ?? [])].map((value) => keyOfBirth(type, value)),
    );
    if (!misses) return instances.boundsFor(started);
    const surprising = instances.births.flatMap((birth, type) => (misses.has(birth.declared) ? type : []));
    const expected = [
      ...lateProcesses(model, started),
      ...surprising.flatMap((type) => processesAfter(model, started, type)),
    ];
    return instances.boundsFor([...started, ...expected]);
  }

  foresee(widest: Bounds, seen: Evidence): Foresight {
    return foresee(this.within(widest), seen);
  }

  census(survey: Survey): Census {
    return censusOf(this.instances, survey);
  }

  private within(bounds: Bounds): System {
    const { births, initial } = this.instances;
    const started = births.flatMap((birth, type) =>
      (bounds.get(birth)?.only ?? []).map((value) => keyOfBirth(type, value)),
    );
    const processes: ProcessKey[] = [...new Set([...initial, ...started.map((key) => this.instances.process(key))])];
    return buildSystem(this.model, {
      processes: processes.map(({ pid, processType, channelBase }) => ({ pid, processType, channelBase })),
      domains: new Map([...bounds].map(([{ name }, domain]) => [name, domain])),
    });
  }
}
