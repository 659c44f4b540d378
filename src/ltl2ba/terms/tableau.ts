/**
 * The transition-based generalised automaton of a term, after Couvreur, "On-the-fly verification of linear
 * temporal logic", 1999.
 *
 * A state is a set of burdens, one bit each. An obligation is a term that must hold from here. A gap is a past
 * operator for which the previous position established nothing. Each step either leaves a gap or takes on what
 * the operator will look back at, future obligations included, which lets past and future nest freely.
 * Terms have no negation above a past operator, so a gap never needs to be justified.
 */

import { memoize } from "../memoize";
import { type Bdd, FALSE, TRUE } from "../symbolic/bdd";
import { explore, type Graph } from "../symbolic/graph";
import type { Labels } from "../symbolic/labels";
import { both, either, type Moves, move } from "./moves";
import type { Term, TermKind } from "./term";

const PAST_KINDS: ReadonlySet<TermKind> = new Set(["previously", "weakPreviously", "since", "trigger"]);

interface Burden {
  readonly bit: bigint;
  readonly term: Term;
}

export function buildTableau(labels: Labels, root: Term): Graph {
  const obligations: Burden[] = [];
  const gaps: Burden[] = [];
  const allocate = (burdens: Burden[], term: Term): bigint => {
    const bit = 1n << BigInt(obligations.length + gaps.length);
    burdens.push({ bit, term });
    return bit;
  };
  const among = (burdens: readonly Burden[], state: bigint): Burden[] => {
    labels.budget.spend(burdens.length);
    return burdens.filter(({ bit }) => (state & bit) !== 0n);
  };

  /** The obligations that expanding the term expands too. Naming them makes `[]<> p` and `[]<> p && <> p` one state. */
  const entailedBy = (term: Term): bigint =>
    term.kind === "release" || term.kind === "strongRelease" ? obligationsOf(term.operands[1]) : 0n;

  const obligationsOf: (term: Term) => bigint = memoize((term) => {
    if (term.kind === "and") return unionOver(term.operands, obligationsOf);
    return term.condition === TRUE ? 0n : allocate(obligations, term) | entailedBy(term);
  });

  const gapOf = memoize((term: Term) => allocate(gaps, term));

  const gapsWithin: (term: Term) => bigint = memoize(
    (term) => unionOver(term.operands, gapsWithin) | (PAST_KINDS.has(term.kind) ? gapOf(term) : 0n),
  );

  /** Eventualities with one goal are all met at once, so they share a promise. */
  const promiseFor = memoize((goal: Term) => labels.newPromise(goal.top));
  const goalOf = (term: Term): Term => (term.kind === "until" ? goalOf(term.operands[1]) : term);

  const expansions = memoize((term: Term) => memoize((state: bigint) => expandOnce(term, state)));
  const expand = (term: Term, state: bigint): Moves => expansions(term)(state & gapsWithin(term));
  const conjoin = (all: readonly Moves[]): Moves =>
    all.length === 0 ? move(0n, TRUE) : all.reduce((first, second) => both(labels, first, second));

  function expandOnce(term: Term, state: bigint): Moves {
    const operands = (): Moves[] => term.operands.map((operand) => expand(operand, state));
    const again = (promise: Bdd): Moves => move(obligationsOf(term), promise);
    const earlier = (): Moves => move(0n, (state & gapOf(term)) === 0n ? TRUE : FALSE);
    const likeUntil = (rest: Moves): Moves => {
      const [left, right] = operands();
      return either(labels, [right, both(labels, left, rest)]);
    };
    // Starting from `rest` merges moves early: `[] (<> p && <> q && ...)` never has more than one.
    const likeRelease = (rest: Moves): Moves => {
      const [left, right] = term.operands;
      const parts = right.kind === "and" ? right.operands : [right];
      return conjoin([either(labels, [expand(left, state), rest]), ...parts.map((part) => expand(part, state))]);
    };
    switch (term.kind) {
      case "condition":
        return move(0n, term.condition);
      case "and":
        return conjoin(operands());
      case "or":
        return either(labels, operands());
      case "next":
        return move(obligationsOf(term.operands[0]), TRUE);
      case "until":
        return likeUntil(again(promiseFor(goalOf(term))));
      case "weakUntil":
        return likeUntil(again(TRUE));
      case "strongRelease":
        return likeRelease(again(promiseFor(term.operands[0])));
      case "release":
        return likeRelease(again(TRUE));
      case "previously":
      case "weakPreviously":
        return earlier();
      case "since":
        return likeUntil(earlier());
      case "trigger":
        return likeRelease(earlier());
    }
  }

  const termsOf = (state: bigint): Term[] => among(obligations, state).map(({ term }) => term);

  /** Extends a move by the choice, for each past operator still needed after it, to establish it or leave a gap. */
  function withHistory(state: bigint, burdens: bigint, label: Bdd): Moves {
    const choices = among(gaps, unionOver(termsOf(burdens), gapsWithin)).map(({ bit, term }) => {
      const lookedAt = term.kind === "since" || term.kind === "trigger" ? term : term.operands[0];
      return either(labels, [expand(lookedAt, state), move(bit, TRUE)]);
    });
    return conjoin([move(burdens, label), ...choices]);
  }

  function movesFrom(state: bigint): Moves {
    const outermost = termsOf(state & ~unionOver(termsOf(state), entailedBy));
    const moves = conjoin(outermost.map((term) => expand(term, state)));
    if (gaps.length === 0) return moves;
    const extended = Array.from(moves, ([burdens, label]) => withHistory(state, burdens, label));
    return either(labels, extended);
  }

  const falseAtStart = among(gaps, gapsWithin(root)).filter(
    ({ term }) => term.kind === "previously" || term.kind === "since",
  );
  const initial = obligationsOf(root) | unionOver(falseAtStart, ({ bit }) => bit);
  return explore(labels, initial, (state) => ({ accepting: true, edges: movesFrom(state) })).graph;
}

function unionOver<Item>(items: readonly Item[], bitsOf: (item: Item) => bigint): bigint {
  return items.reduce((union, item) => union | bitsOf(item), 0n);
}
