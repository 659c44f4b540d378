import type { Generated } from "../compile/codegen/generate";
import type { Explainer } from "../compile/explainer";
import type { StateCodec } from "../compile/layout/codec";
import type { PromelaSource } from "../compile/lower/promela-source";
import type { Quotient } from "../compile/quotient";
import type { ProcessInstance } from "../ir/instance";
import type { Machine } from "../machine/machine";
import type { AmplePlan, AmpleRule } from "../por/plan";
import type { TransitionSystem } from "../system/system";
import type { Bounds } from "../system/variable";
import type { Action, Region } from "./action";
import { loadCanonicaliser, quotientOver } from "./canonical/machine";
import { CanonicalPrinter } from "./canonical/printer";
import type { Classes } from "./classes";
import { LiftingExplainer } from "./lifting";
import type { Prover } from "./proof/prover";
import { startsEvenly } from "./start";
import type { Hold } from "./termination";

/** One guess, and what was proved of it. */
export interface Attempt extends Classes {
  readonly action: Action;
  readonly bounds: Bounds;
  readonly region: Region;
  readonly hold?: Hold;
  readonly unevenEvents: ReadonlySet<number>;
  /** For further proofs about the same guess. */
  readonly proverFor: (bounds: Bounds) => Prover;
}

/** A proved symmetry, and how it goes together with the other reductions. docs/symmetry.md has the arguments. */
export class SymmetryQuotient implements Quotient {
  readonly system: TransitionSystem;
  readonly bounds: Bounds;
  private hasRefusedStubbornSets = false;

  constructor(
    private readonly source: PromelaSource,
    private readonly processes: readonly ProcessInstance[],
    private readonly attempt: Attempt,
  ) {
    this.system = attempt.hold?.applyTo(source.system) ?? source.system;
    this.bounds = attempt.bounds;
  }

  /**
   * Ample sets are used only if they are as symmetric as the steps are. With a claim their choice must also depend on
   * the system's state alone, which fails where the claim's location helps to choose the representative.
   */
  reduced(bounds: Bounds): TransitionSystem {
    const { action, generators, hold, proverFor } = this.attempt;
    if (action.cells.some(({ variable }) => variable === this.system.claim?.location)) return this.system;
    const reduced = this.source.reduced?.(bounds, (plan) => this.evenPlan(plan));
    const prover = proverFor(bounds);
    if (!reduced || !generators.every((generator) => prover.keepsAmpleSets(generator, reduced))) return this.system;
    return hold?.applyTo(reduced) ?? reduced;
  }

  /**
   * Stubborn sets head for their goals, and may never take the step that leaves the bounds or escapes. So the symmetry
   * must not rest on either. They are also right only in reachable states.
   */
  allowsStubbornSets(widest: Bounds, plain: Generated, machine: Machine): boolean {
    const { classes, generators, proverFor } = this.attempt;
    const prover = proverFor(widest);
    this.hasRefusedStubbornSets ||=
      !startsEvenly(machine, loadCanonicaliser(this.codeFor(plain)), classes) ||
      generators.some((generator) => prover.flawOf(generator)) ||
      prover.mayEscape;
    return !this.hasRefusedStubbornSets;
  }

  over(plain: Generated): Generated {
    return quotientOver(plain, this.codeFor(plain));
  }

  explainer(plain: Generated & { readonly system: TransitionSystem }, codec: StateCodec, machine: Machine): Explainer {
    const { action, classes, hold } = this.attempt;
    const pids = classes.flat().map((agent) => action.pids[agent]);
    return new LiftingExplainer(plain.system, codec, machine, loadCanonicaliser(this.codeFor(plain)), pids, hold);
  }

  private codeFor({ layout }: Generated): string {
    const { action, classes, region } = this.attempt;
    return new CanonicalPrinter(layout, this.system.variables, action, classes).print(region);
  }

  /**
   * Keeps the rules that all interchangeable processes have, so that steps are merged alike. There is none for an exit
   * that is held back, nor where the search must see that it has escaped.
   */
  private evenPlan(plan: AmplePlan): AmplePlan {
    const { hold, region } = this.attempt;
    const { instances } = this.source;
    const even = new Map(plan);
    for (const process of this.processes) {
      const peers = this.peersOf(process);
      const escapes = region.escapes.get(instances.counterOf(process).firstSlot) ?? [];
      const rules = new Map<number, AmpleRule>();
      for (const [location, { condition }] of plan.get(process.key) ?? []) {
        const all = peers.flatMap(({ key }) => plan.get(key)?.get(location) ?? []);
        const isHeld = location === process.type.final && hold?.held.includes(process);
        if (all.length < peers.length || isHeld || escapes.includes(instances.codeOf(process, location))) continue;
        const [onCycle, cutsCycle] = [all.some((rule) => rule.onCycle), all.some((rule) => rule.cutsCycle)];
        rules.set(location, { condition, onCycle, cutsCycle });
      }
      even.set(process.key, rules);
    }
    return even;
  }

  /** The processes that it can be taken to, itself included. */
  private peersOf(process: ProcessInstance): ProcessInstance[] {
    const { action, classes } = this.attempt;
    const agent = action.agentOf(process.pid);
    const part = action.pids[agent]?.indexOf(process.pid);
    const members = classes.find((one) => one.includes(agent));
    return members?.map((member) => this.processes[action.pids[member][part]]) ?? [process];
  }
}
