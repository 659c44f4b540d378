import { NO_MOVER } from "../../machine/machine";
import type { Fairness } from "../../machine/search";
import type { StateGraph } from "./state-graph";

export const PID_WORDS = (NO_MOVER + 1) / 32;

/** Which processes a set of states and steps, repeated for ever, would starve, and which assumptions it would break. */
export class FairnessTracker {
  /** Enabled in every state (weak fairness) or in some state (strong). */
  private readonly entitled: Int32Array;
  private readonly moved = new Int32Array(PID_WORDS);
  private readonly requested: Int32Array;
  private readonly answered: Int32Array;
  private readonly weak: boolean;

  constructor(
    fairness: Fairness,
    private readonly words: number,
    assumptionWords = 0,
  ) {
    this.requested = new Int32Array(assumptionWords);
    this.answered = new Int32Array(assumptionWords);
    this.weak = fairness === "weak";
    this.entitled = new Int32Array(words);
    this.reset();
  }

  reset(): void {
    for (let word = 0; word < this.requested.length; word++) this.requested[word] = this.answered[word] = 0;
    for (let word = 0; word < this.words; word++) {
      this.entitled[word] = this.weak ? -1 : 0;
      this.moved[word] = 0;
    }
  }

  noteEnabled(word: number, pids: number): void {
    this.entitled[word] = this.weak ? this.entitled[word] & pids : this.entitled[word] | pids;
  }

  noteNode(graph: StateGraph, node: number): void {
    for (let word = 0; word < this.requested.length; word++) {
      this.requested[word] |= graph.requests(node, word);
      this.answered[word] |= graph.responses(node, word);
    }
    if (!graph.knowsEnabled(node)) return;
    for (let word = 0; word < this.words; word++) this.noteEnabled(word, graph.enabled(node, word));
  }

  noteMove(pid: number): void {
    this.moved[pid >>> 5] |= 1 << pid;
  }

  isStarved(pid: number): boolean {
    return pid >>> 5 < this.words && (this.starvedIn(pid >>> 5) & (1 << pid)) !== 0;
  }

  get starves(): boolean {
    for (let word = 0; word < this.words; word++) if (this.starvedIn(word) !== 0) return true;
    return false;
  }

  get isFair(): boolean {
    for (let word = 0; word < this.requested.length; word++) if (this.unansweredIn(word) !== 0) return false;
    return !this.starves;
  }

  /** Whether the node has that side of some assumption that has had its request and no response. */
  hasUnanswered(graph: StateGraph, node: number, side: "requests" | "responses"): boolean {
    for (let word = 0; word < this.requested.length; word++) {
      if ((this.unansweredIn(word) & graph[side](node, word)) !== 0) return true;
    }
    return false;
  }

  /** Whether the node is known to give some starved process that ability to move. */
  hasStarved(graph: StateGraph, node: number, ability: "enabled" | "disabled"): boolean {
    if (!graph.knowsEnabled(node)) return false;
    const flip = ability === "enabled" ? 0 : -1;
    for (let word = 0; word < this.words; word++) {
      if ((this.starvedIn(word) & (graph.enabled(node, word) ^ flip)) !== 0) return true;
    }
    return false;
  }

  private unansweredIn(word: number): number {
    return this.requested[word] & ~this.answered[word];
  }

  private starvedIn(word: number): number {
    return this.entitled[word] & ~this.moved[word];
  }
}
