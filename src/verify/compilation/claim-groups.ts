import type { Claim } from "../../codegen/context";
import type { Expression } from "../../ir/expression";
import { someExpression } from "../../ir/traverse";
import type { VerifyOptions } from "../options";
import { Compiler, type MachineSource } from "./compiler";
import type { Experience } from "./experience";
import { obstacleTo, reduceFor } from "./reductions";
import { type SharedCode, SharedSeat } from "./shared-seat";

export interface ObservingClaim extends Claim {
  /** All that the claim and its invariants read. */
  readonly observed: readonly Expression[];
  /** Why the claim can tell apart runs that partial-order reduction takes for the same. */
  readonly obstacle?: () => string | undefined;
}

interface Group extends SharedCode {
  readonly members: readonly ObservingClaim[];
}

/** Shared code is written again whenever its layout changes, so its claims must not outweigh a typical model. */
const MAX_SHARED_TRANSITIONS = 1000;

/** These are left out of the state even without reductions, unless somebody reads them. */
function addsToState(part: Expression): boolean {
  return part.kind === "read" ? part.reference.variable.hidden : part.kind === "system" && part.value === "last";
}

/** Decides which of a model's claims share their code. They are expected to be searched in order. */
export class ClaimGroups {
  private readonly groups = new Map<ObservingClaim, Group>();
  private readonly obstacles = new Map<ObservingClaim, string | undefined>();

  constructor(
    private readonly claims: readonly ObservingClaim[],
    private readonly fair: boolean,
    private readonly experience: Experience,
  ) {}

  sourceFor(claim: ObservingClaim, options: VerifyOptions): MachineSource {
    const createOwn = (): Compiler => this.compilerFor([claim], options);
    const group = this.groups.get(claim) ?? this.gather(claim, options);
    if (!group) return createOwn();
    return new SharedSeat(group, group.members.indexOf(claim), createOwn, this.experience, options);
  }

  /** Why partial-order reduction is off for the claim, though it is wanted. */
  obstacleFor(claim: ObservingClaim, options: VerifyOptions): string | undefined {
    const { obstacles, experience, fair } = this;
    if (!obstacles.has(claim)) obstacles.set(claim, obstacleTo(experience.model, { ...claim, fair }, options));
    return obstacles.get(claim);
  }

  /** The claim with those after it that would not cost it partial-order reduction, nor it them. */
  private gather(first: ObservingClaim, options: VerifyOptions): Group | undefined {
    const mayShare = (claim: ObservingClaim): boolean =>
      !this.groups.has(claim) && !claim.observed.some((expression) => someExpression(expression, addsToState));
    if (!mayShare(first)) return undefined;
    const isObstructed = (claim: ObservingClaim): boolean => this.obstacleFor(claim, options) !== undefined;
    const members = [first];
    let room = MAX_SHARED_TRANSITIONS - first.body.transitions.length;
    for (const claim of this.claims.slice(this.claims.indexOf(first) + 1)) {
      const size = claim.body.transitions.length;
      if (size > room || !mayShare(claim) || isObstructed(claim) !== isObstructed(first)) continue;
      members.push(claim);
      room -= size;
    }
    if (members.length === 1) return undefined;
    const group = { members, compiler: this.compilerFor(members, options), isAbandoned: false };
    for (const member of members) this.groups.set(member, group);
    return group;
  }

  private compilerFor(claims: readonly ObservingClaim[], options: VerifyOptions): Compiler {
    const { fair, experience } = this;
    const observed = claims.flatMap((claim) => claim.observed);
    const obstacle = (): string | undefined => claims.map((claim) => this.obstacleFor(claim, options)).find(Boolean);
    const reduced = reduceFor({ ...experience.model, eventMonitor: undefined }, { observed, fair, obstacle }, options);
    return new Compiler({ ...reduced, machine: { claims, fair } }, experience, options);
  }
}
