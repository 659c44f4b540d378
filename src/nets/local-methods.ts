import { ctlVerdict } from "../engines/ctl/explanation";
import type { Verdict } from "../engines/result";
import { type Net, nodesIn } from "../ir/net";
import { placeBounds } from "./bounds";
import { LocalSearch } from "./local";
import { Markings } from "./markings";
import type { Question } from "./questions";
import { demandOf, originalVerdict, type Reduction, reduce, reducedQuestion } from "./reduce";
import { Simplifier } from "./simplify";
import { StateEquation } from "./state-equation";

/** A formula gets a net of its own if that has at most this part of the nodes. */
const WORTH_REDUCING = 0.75;

/** What can be done for one question of a net without the engines. */
export class LocalMethods {
  readonly bounds: readonly number[];
  /** On the whole net. */
  readonly search: LocalSearch;
  private readonly simplifier: Simplifier;
  /** By check, the latest one, with what it keeps. */
  private readonly reductions = new Map<string, { readonly key: string; readonly reduction: Reduction }>();
  private readonly attempts = new Map<string, number>();

  constructor(
    private readonly net: Net,
    private readonly maxBytes: number,
  ) {
    const equation = new StateEquation(net);
    this.bounds = placeBounds(net, equation);
    this.simplifier = new Simplifier(net, this.bounds, equation);
    this.search = this.searchOf(net, equation);
  }

  /** The verdict, if a transition that the question wants to fire is dead. */
  refute(question: Question, work: number): Verdict | undefined {
    const dead = this.simplifier.deadTransition(question, this.search.markings.wasEnabled, work);
    return dead && ctlVerdict(question.text, "fails", { choices: [] }, `'${dead.text}' is never true.`);
  }

  simplify(question: Question, work: number): Question {
    return this.simplifier.simplify(question, this.search.markings.wasEnabled, work);
  }

  reductionFor(question: Question, isBounded: boolean): Reduction | undefined {
    const demand = demandOf([question], isBounded);
    if (!demand) return undefined;
    const [key, latest] = [`${demand.kept} ${[...demand.observed]}`, this.reductions.get(question.check)];
    const reduction = latest?.key === key ? latest.reduction : reduce(this.net, demand.observed, demand.kept);
    this.reductions.set(question.check, { key, reduction });
    return reduction;
  }

  /** Once the check is decided, since a reduction can be as large as the net. */
  forget(check: string): void {
    this.reductions.delete(check);
  }

  isMuchSmaller(reduction: Reduction | undefined): boolean {
    return reduction !== undefined && nodesIn(reduction.net) <= WORTH_REDUCING * nodesIn(this.net);
  }

  /** The verdict on the whole net, and the markings that it took. */
  decide(question: Question, reduction: Reduction | undefined, work: number): [Verdict, number] | undefined {
    const own = this.isMuchSmaller(reduction) ? reduction : undefined;
    const search = own ? this.searchOf(own.net, new StateEquation(own.net)) : this.search;
    this.search.markings.release();
    const verdict = search.decide(own ? reducedQuestion(own, question) : question, work);
    const states = search.markings.count > 1 ? search.markings.count : 0;
    return verdict && [own ? originalVerdict(this.net, own, question.check, verdict) : verdict, states];
  }

  private searchOf(net: Net, equation: StateEquation): LocalSearch {
    return new LocalSearch(new Markings(net, this.maxBytes), equation, this.attempts);
  }
}
