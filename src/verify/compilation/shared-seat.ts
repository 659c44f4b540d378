import type { Machine, Miss } from "../../machine/machine";
import { sampleSize } from "../../shape/wander";
import type { VerifyOptions } from "../options";
import { sampleSizeFor, settingsOf } from "../settings";
import type { Compiler, MachineSource } from "./compiler";
import type { Experience } from "./experience";

/** Code for several claims, with the reductions that are sound for all of them. */
export interface SharedCode {
  readonly compiler: Compiler;
  /** One expansion has run out of room, perhaps only because of what some of the claims observe. */
  isAbandoned: boolean;
}

/**
 * One claim's use of shared code. A small search costs less than compiling and warming up code of its own would. A
 * large one moves to its own, unless that would reduce no better.
 */
export class SharedSeat implements MachineSource {
  private own: Compiler | undefined;
  private isSettled = false;

  constructor(
    private readonly shared: SharedCode,
    private readonly claim: number,
    private readonly createOwn: () => Compiler,
    private readonly experience: Experience,
    private readonly options: VerifyOptions,
  ) {}

  get isNarrow(): boolean {
    return this.compiler.isNarrow;
  }

  compile(): ReturnType<MachineSource["compile"]> {
    if (this.shared.isAbandoned) this.own ??= this.createOwn();
    return this.own?.compile() ?? this.shared.compiler.compile(this.claim);
  }

  reviewAt(machine: Machine): number {
    if (this.own || this.isSettled || !this.isNarrow) return this.compiler.reviewAt(machine);
    // The sample alone finds most of the violations that need no large search.
    if (this.experience.isLarge) return sampleSizeFor(machine, this.options);
    return sampleSize(machine, settingsOf(this.options).largeFrom);
  }

  improve(machine: Machine): boolean {
    const isNarrowed = this.compiler.improve(machine);
    if (this.own || this.isSettled || (isNarrowed && !this.experience.isLarge)) return isNarrowed;
    this.experience.isLarge = true;
    const own = this.createOwn();
    this.isSettled = own.isMatchedBy(this.shared.compiler);
    if (!this.isSettled) this.own = own;
    return isNarrowed || !this.isSettled;
  }

  learn(miss: Miss, machine: Machine): boolean {
    if (this.own || miss.kind === "value" || miss.kind === "process") return this.compiler.learn(miss, machine);
    this.shared.isAbandoned = true;
    return true;
  }

  discard(): void {
    this.compiler.discard();
  }

  private get compiler(): Compiler {
    return this.own ?? this.shared.compiler;
  }
}
