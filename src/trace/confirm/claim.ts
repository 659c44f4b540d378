import { findComponents } from "../../base/components";
import type { Choice, Stepper, StepState } from "../../compile/stepper/types";
import type { ProcessType } from "../../ir/model";
import { findMove } from "../choices";
import type { Word } from "./word";

/** One of the ways in which the claim can have followed the run. */
interface Follower {
  readonly state: StepState;
  /** It has passed an accept label since the lap began. */
  readonly accepted: boolean;
}

/** Runs a never claim along one word, in all the ways that it can go. */
export class ClaimRunner {
  private hasEnded = false;

  constructor(
    private readonly stepper: Stepper,
    private readonly claim: ProcessType,
  ) {}

  accepts(start: StepState, word: Word): boolean {
    const { prefix, lap, kind } = word;
    // Without a lap, the last visible state is what repeats, and the choices after it do not matter.
    const entries = this.follow([{ state: start, accepted: false }], prefix, word.cycleStart);
    if (kind === "finite") this.step(entries);
    const oneLap = (follower: Follower): Follower[] =>
      kind === "cycle" ? this.follow([follower], lap, Infinity) : this.step([follower]);
    return (kind !== "finite" && this.hasAcceptingLoop(entries, oneLap)) || this.hasEnded;
  }

  /** Stops early, in the state of the letter with this index. */
  private follow(start: readonly Follower[], choices: Iterable<Choice>, lastLetter: number): Follower[] {
    let followers = [...start];
    let letter = 0;
    for (const choice of choices) {
      if (followers.length === 0) break;
      if (!this.stepper.moves(followers[0].state).exclusive) {
        if (letter++ === lastLetter) break;
        followers = this.step(followers);
      }
      followers = followers.flatMap(({ state, accepted }) => {
        const next = findMove(this.stepper.moves(state, choice.pid), choice)?.next;
        return next ? [{ state: next, accepted }] : [];
      });
    }
    return followers;
  }

  private step(followers: readonly Follower[]): Follower[] {
    const reached = new Map<string, Follower>();
    for (const follower of followers) {
      for (const { next, location } of this.stepper.claimSteps(follower.state)) {
        if (location === this.claim.final) this.hasEnded = true;
        const key = this.stepper.claimState(next).join();
        const accepted = follower.accepted || this.claim.locations[location].accept || reached.get(key)?.accepted;
        reached.set(key, { state: next, accepted: accepted === true });
      }
    }
    return [...reached.values()];
  }

  /** Searches the graph whose nodes are the claim's states at the start of a lap, and whose edges are laps. */
  private hasAcceptingLoop(entries: readonly Follower[], oneLap: (follower: Follower) => Follower[]): boolean {
    const numbers = new Map<string, number>();
    const nodes: StepState[] = [];
    const numberOf = (state: StepState): number => {
      const key = this.stepper.claimState(state).join();
      if (!numbers.has(key)) numbers.set(key, nodes.push(state) - 1);
      return numbers.get(key) ?? 0;
    };
    for (const { state } of entries) numberOf(state);
    const edges: { readonly target: number; readonly accepted: boolean }[][] = [];
    for (let node = 0; node < nodes.length && !this.hasEnded; node++) {
      const ends = oneLap({ state: nodes[node], accepted: false });
      edges.push(ends.map(({ state, accepted }) => ({ target: numberOf(state), accepted })));
    }
    if (this.hasEnded) return false;
    const { componentOf } = findComponents(edges.map((from) => from.map(({ target }) => target)));
    return edges.some((from, node) =>
      from.some(({ target, accepted }) => accepted && componentOf[target] === componentOf[node]),
    );
  }
}
