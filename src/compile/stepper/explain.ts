import type { Machine } from "../../machine/machine";
import { findMover } from "../../machine/queries";
import type { Path } from "../../machine/search";
import type { Context } from "../codegen/context";
import { layoutOf } from "../layout/layout";
import { masksOf, readRaw } from "../layout/packing";
import { choiceOf } from "./choice";
import { enabledPids, keyOf } from "./enabled";
import { StepMachine } from "./step-machine";
import type { Choice, Move, Run, StepState } from "./types";

interface Route {
  readonly move: Move;
  readonly before?: Route;
  /** The pid that sent the latest rendezvous message, until its own steps are merged. */
  readonly sender?: number;
}

/** Most steps are a few statements, and not worth the cost of remembering where the search has been. */
const ROUTES_WITHOUT_MEMORY = 64;

function choicesOf(route: Route | undefined): Choice[] {
  const choices: Choice[] = [];
  for (let at = route; at; at = at.before) choices.push(choiceOf(at.move));
  return choices.reverse();
}

/** The checks that share a search's code share this too. */
const stepMachines = new WeakMap<Context, StepMachine>();

function stepMachineFor(context: Context): StepMachine {
  const options = { ...context.options, profile: false, memoize: false, coverage: undefined };
  const machine = stepMachines.get(context) ?? new StepMachine(context.system, options);
  stepMachines.set(context, machine);
  return machine;
}

/** Finds the source statements behind the steps of a machine, each of which can be many. */
export class Explainer {
  private readonly machine: StepMachine;
  /** The bits of each stored word that do not belong to the claim. */
  private readonly systemBits: Int32Array;
  /** Has room for the scratch words, which a stored state lacks. */
  private readonly start: StepState;

  /** @param searched The machine whose paths are to be explained, after its context. */
  constructor(
    context: Context,
    private readonly searched: Machine,
  ) {
    // The search may have ended in the middle of a turn.
    searched.start();
    const { layout } = context;
    this.machine = stepMachineFor(context);
    this.start = { words: new Int32Array(this.machine.context.layout.workWords), control: 0, generation: 0 };
    this.systemBits = new Int32Array(layout.words).fill(-1);
    for (const claim of layout.claims) {
      const { slot, stored } = layoutOf(layout, claim);
      for (const [word, mask] of [slot.counter, ...stored].flatMap(masksOf)) this.systemBits[word] &= ~mask;
    }
  }

  /** With `toFailure`, the run goes on from the path's last state to the statement that fails. */
  run({ states, cycleStart, movers }: Path, toFailure = false): Run {
    const { diverged } = this.machine.context.layout;
    const choices: Choice[] = [];
    const append = (more: readonly Choice[]): void => {
      for (const choice of more) choices.push(choice);
    };
    let cycleChoice: number | undefined;
    for (let index = 0; index + 1 < states.length; index++) {
      if (index === cycleStart) cycleChoice = choices.length;
      const [from, to] = [states.at(index), states.at(index + 1)];
      if (readRaw(to, diverged, 0) !== 0) {
        const loop = this.endlessLoop(from);
        return { choices: [...choices, ...loop.choices], cycleStart: choices.length + (loop.cycleStart ?? 0) };
      }
      // The search's own code finds the mover far sooner than trying each process a statement at a time would.
      const mover = movers?.[index] ?? findMover(this.searched, from, to);
      const route = this.route(from, mover, ({ next }) => next !== undefined && this.isStoredAs(next, to));
      if (!route) {
        if (!this.sameSystem(from, to)) throw new Error(`no step leads from state ${index} of the path to the next`);
        // The run has stopped, and only the claim goes on.
        return { choices, cycleStart: cycleStart === undefined ? undefined : choices.length };
      }
      append(choicesOf(route));
    }
    const last = states.length > 0 && states.at(-1);
    if (toFailure && last) {
      const route = this.route(last, undefined, ({ failure }) => failure !== undefined);
      if (!route) throw new Error("no step from the path's last state fails");
      append(choicesOf(route));
    }
    return { choices, cycleStart: cycleChoice };
  }

  /** The pids that have a step from a stored state. */
  readonly enabledIn = (state: Int32Array): Set<number> =>
    enabledPids(this.firstMoves(state), (next) => (this.mayStop(next) ? [] : this.machine.resume(next)));

  private sameSystem(first: Int32Array, second: Int32Array): boolean {
    const { systemBits } = this;
    for (let word = 0; word < systemBits.length; word++) {
      if (((first[word] ^ second[word]) & systemBits[word]) !== 0) return false;
    }
    return true;
  }

  private isStoredAs(state: StepState, stored: Int32Array): boolean {
    return this.sameSystem(state.words, stored) && this.mayStop(state);
  }

  private mayStop(state: StepState): boolean {
    return this.machine.continuationOf(state)?.merged || this.machine.resume(state).length === 0;
  }

  private firstMoves(stored: Int32Array, mover?: number): Move[] {
    this.start.words.set(stored);
    const moves = this.machine.offers(this.start, mover).moves();
    return mover === undefined ? moves : moves.filter(({ pid }) => pid === mover);
  }

  /** The fewest statements from a stored state, through no other, that end with a move that passes the test. */
  private route(from: Int32Array, mover: number | undefined, test: (move: Move) => boolean): Route | undefined {
    const routes: Route[] = this.firstMoves(from, mover).map((move) => ({ move }));
    let seen: Set<string> | undefined;
    for (const route of routes) {
      if (test(route.move)) return route;
      const { next } = route.move;
      const sender = route.move.partner ? route.move.pid : route.sender;
      if (!next || (next.control === 0 && sender === undefined)) continue;
      if (routes.length > ROUTES_WITHOUT_MEMORY) seen ??= new Set();
      if (seen && seen.size === seen.add(`${sender} ${keyOf(next)}`).size) continue;
      for (const move of this.machine.resume(next)) routes.push({ move, before: route, sender });
      if (sender === undefined || !this.mayStop(next)) continue;
      for (const move of this.machine.mergedMoves(next, sender)) routes.push({ move, before: route });
    }
    return undefined;
  }

  /** A depth-first search for a cycle inside the atomic sequences that start in a stored state. */
  private endlessLoop(from: Int32Array): Run {
    const depths = new Map<string, number>();
    const stack = [{ key: "", moves: this.firstMoves(from), route: undefined as Route | undefined }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const move = top.moves.pop();
      if (!move) {
        depths.set(top.key, -1);
        stack.pop();
      } else if (move.next && this.machine.continuationOf(move.next)?.merged === false) {
        const [key, route] = [keyOf(move.next), { move, before: top.route }];
        const depth = depths.get(key);
        if (depth !== undefined && depth >= 0) return { choices: choicesOf(route), cycleStart: depth };
        if (depth !== undefined) continue;
        depths.set(key, stack.length);
        stack.push({ key, moves: this.machine.resume(move.next), route });
      }
    }
    throw new Error("no atomic sequence from this state is endless");
  }
}
