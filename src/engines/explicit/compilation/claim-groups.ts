import { entry } from "../../../base/memo";
import type { Claim } from "../../../compile/codegen/context";
import { areSimplifiedAlike } from "../../../compile/simplify/compare";
import type { Expression } from "../../../ir/expression";
import { someExpression } from "../../../ir/traverse";
import { isLast } from "../../../por/effects";
import type { ExplicitOptions } from "../options";
import { Compiler, type MachineSource } from "./compiler";
import type { Experience } from "./experience";
import { type Reduced, reduceFor } from "./reductions";
import { SharedSeat } from "./shared-seat";

export interface ObservingClaim extends Claim {
  /** All that the claim and its invariants read. */
  readonly observed: readonly Expression[];
  /** Why the claim can tell apart runs that partial-order reduction takes for the same. */
  readonly obstacle?: () => string | undefined;
}

interface Group {
  readonly members: readonly ObservingClaim[];
  readonly compiler: Compiler;
}

/** Shared code is written again whenever its layout changes, so its claims must not outweigh a typical model. */
const MAX_SHARED_TRANSITIONS = 1000;

function readsLast({ observed }: ObservingClaim): boolean {
  return observed.some((whole) => someExpression(whole, isLast));
}

/** Decides which of a model's claims share their code. They are expected to be searched in order. */
export class ClaimGroups {
  private readonly groups = new Map<ObservingClaim, Group>();
  private readonly reductions = new Map<ObservingClaim, Reduced>();

  constructor(
    private readonly claims: readonly ObservingClaim[],
    private readonly fair: boolean,
    private readonly experience: Experience,
  ) {}

  sourceFor(claim: ObservingClaim, options: ExplicitOptions): MachineSource {
    const createOwn = (): Compiler => this.compilerFor([claim], this.reducedFor(claim, options), options);
    const group = this.groups.get(claim) ?? this.gather(claim, options);
    return group ? new SharedSeat(group.compiler, group.members.indexOf(claim), createOwn, options) : createOwn();
  }

  reducedFor(claim: ObservingClaim, options: ExplicitOptions): Reduced {
    return entry(this.reductions, claim, () => this.reduce(claim, options));
  }

  private gather(first: ObservingClaim, options: ExplicitOptions): Group | undefined {
    const members = [first];
    let room = MAX_SHARED_TRANSITIONS - first.body.transitions.length;
    for (const claim of this.claims.slice(this.claims.indexOf(first) + 1)) {
      const size = claim.body.transitions.length;
      if (size > room || this.groups.has(claim) || !this.areAlike(first, claim, options)) continue;
      members.push(claim);
      room -= size;
    }
    if (members.length === 1) return undefined;
    const observed = members.flatMap((member) => member.observed);
    // Each member's objection is known by now, and finding it again could mean translating its formula again.
    const obstacle = (): string | undefined =>
      members.flatMap((member) => this.reducedFor(member, options).notes).at(0);
    const group = {
      members,
      compiler: this.compilerFor(members, this.reduce({ observed, obstacle }, options), options),
    };
    for (const member of members) this.groups.set(member, group);
    return group;
  }

  /** A variable that only one of them needs would multiply the other's states, and lengthen its cycles. */
  private areAlike(first: ObservingClaim, second: ObservingClaim, options: ExplicitOptions): boolean {
    const [one, other] = [first, second].map((claim) => this.reducedFor(claim, options));
    return (
      Boolean(one.ample) === Boolean(other.ample) &&
      readsLast(first) === readsLast(second) &&
      areSimplifiedAlike(one.model, other.model)
    );
  }

  private reduce(
    { observed, obstacle }: Pick<ObservingClaim, "observed" | "obstacle">,
    options: ExplicitOptions,
  ): Reduced {
    return reduceFor(this.experience.model, { observed, fair: this.fair, obstacle }, options);
  }

  private compilerFor(claims: readonly ObservingClaim[], reduced: Reduced, options: ExplicitOptions): Compiler {
    return new Compiler({ ...reduced, machine: { claims, fair: this.fair } }, this.experience, options);
  }
}
