import type { Machine, Miss } from "../../../machine/machine";
import type { ExplicitOptions } from "../options";
import { sampleSizeFor } from "../settings";
import type { Compiler, MachineSource } from "./compiler";

/**
 * One claim's use of code that holds several. Its sample costs less there than compiling would. A search that outlasts
 * the sample moves to code of its own, unless that would reduce no better.
 */
export class SharedSeat implements MachineSource {
  private hasChosen = false;

  constructor(
    private compiler: Compiler,
    private claim: number,
    private readonly createOwn: () => Compiler,
    private readonly options: ExplicitOptions,
  ) {}

  get isNarrow(): boolean {
    return this.compiler.isNarrow;
  }

  compile(): ReturnType<MachineSource["compile"]> {
    return this.compiler.compile(this.claim);
  }

  reviewAt(machine: Machine): number {
    return this.hasChosen ? this.compiler.reviewAt(machine) : sampleSizeFor(machine, this.options);
  }

  improve(machine: Machine): boolean {
    const isNarrowed = this.compiler.improve(machine);
    if (this.hasChosen) return isNarrowed;
    this.hasChosen = true;
    const own = this.createOwn();
    if (own.isMatchedBy(this.compiler)) return isNarrowed;
    this.compiler = own;
    this.claim = 0;
    return true;
  }

  learn(miss: Miss, machine: Machine): boolean {
    return this.compiler.learn(miss, machine);
  }

  discard(): void {
    this.compiler.discard();
  }
}
