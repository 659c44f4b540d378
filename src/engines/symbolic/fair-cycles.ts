import { findComponents } from "../../base/components";
import { entry } from "../../base/memo";
import type { FlatCommand } from "../../system/flat/flat-system";
import { pinsOf } from "../../system/flat/split";
import { type Diagram, EMPTY } from "./diagrams/forest";
import { Region } from "./diagrams/region";
import { advance, extend, pathFrom } from "./paths";
import { type Moves, movesOf, type Product, type Visit } from "./product";

/** Some commands, of which a fair run takes one again and again if they are possible for ever, or if strong, often. */
export interface Obligation {
  readonly moves: Moves;
  readonly isStrong: boolean;
  /** The system's states in which they are possible. */
  readonly enabled: Diagram;
  /** Those in which they are not. An inner state is neither. */
  readonly disabled: Diagram;
  /** States that meet a strong obligation, as its commands would. */
  readonly answered?: Diagram;
}

/** Round a cycle every slot comes back to its value. So a command is on none if it takes a slot where none leads back. */
function returning(commands: readonly FlatCommand[]): readonly FlatCommand[] {
  const changes = new Map<number, { command: FlatCommand; from: number | undefined; to: number | undefined }[]>();
  for (const command of commands) {
    const pins = pinsOf(command.guard);
    for (const { slot, value } of command.writes) {
      const to = value.kind === "constant" ? value.value : undefined;
      entry(changes, slot, () => []).push({ command, from: pins.get(slot), to });
    }
  }
  const dropped = new Set<FlatCommand>();
  for (const edges of changes.values()) {
    if (edges.some(({ from, to }) => from === undefined || to === undefined)) continue;
    const nodes = new Map<number | undefined, number>();
    const successors: number[][] = [];
    const nodeOf = (value: number | undefined): number => entry(nodes, value, () => successors.push([]) - 1);
    for (const { from, to } of edges) successors[nodeOf(from)].push(nodeOf(to));
    const { componentOf } = findComponents(successors);
    for (const { command, from, to } of edges) {
      if (componentOf[nodeOf(from)] !== componentOf[nodeOf(to)]) dropped.add(command);
    }
  }
  return dropped.size === 0 ? commands : returning(commands.filter((command) => !dropped.has(command)));
}

/**
 * Cycles that pass an accepting location and meet every obligation, by the greatest fixpoint of Emerson and Lei
 * ("Efficient model checking in fragments of the propositional mu-calculus", 1986), with the trimming of OWCTY (Fisler
 * and others, 2001) and the strong fairness of Kesten, Pnueli and Raviv (1998).
 */
export class FairCycles {
  /** @param stored The system's states that are not inner. */
  constructor(
    private readonly product: Product,
    private readonly obligations: readonly Obligation[],
    private readonly stored: Diagram,
    private readonly isAccepting: (location: number) => boolean = () => true,
  ) {}

  /** States among which all fair cycles of the set lie, and each of which leads to one. */
  hullOf(within: Diagram, allMoves: Moves, trimsBothWays = false): Diagram {
    const { product } = this;
    const { forest } = product.space;
    const region = new Region(forest);
    let [set, moves] = [within, allMoves];
    for (let before = EMPTY; set !== before && set !== EMPTY; [set, before] = region.tidy([set, before])) {
      before = set;
      moves = this.usefulMoves(set, moves);
      set = product.closure("backward", moves, this.accepting(set), set);
      for (const obligation of this.obligations) {
        [set, before] = region.tidy([set, before]);
        if (set === EMPTY) break;
        const reaching = product.closure("backward", moves, this.meeting(obligation, set), set);
        if (!obligation.isStrong) set = reaching;
        else
          set = forest.union(
            reaching,
            product.map(set, (part) => forest.difference(part, obligation.enabled)),
          );
      }
      for (let untrimmed = EMPTY; set !== untrimmed; [set, untrimmed, before] = region.tidy([set, untrimmed, before])) {
        untrimmed = set;
        set = product.step("backward", moves, set, set);
        if (trimsBothWays) set = product.step("forward", moves, set, set);
      }
    }
    return set;
  }

  /** A path through `within` into a hull that is not empty, and once round a fair cycle. */
  lasso(from: Diagram, moves: Moves, within: Diagram, start: Diagram): { path: Visit[]; cycleStart: number } {
    const { product } = this;
    const { forest } = product.space;
    const stored = (set: Diagram): Diagram => product.map(set, (part) => forest.intersection(part, this.stored));
    // The nearest component is tried first. Those that lead to no other are fair, so the descent ends.
    for (let hull = start; ; ) {
      const path = pathFrom(product, from, moves, stored(hull), within);
      const cycleStart = path.length - 1;
      const entrance = product.setOf(path[cycleStart]);
      const ahead = product.closure("forward", moves, entrance, hull);
      const component = product.closure("backward", moves, entrance, ahead);
      if (this.hullOf(component, moves) === component) {
        this.goRound(path, moves, component);
        return { path, cycleStart };
      }
      hull = this.hullOf(forest.difference(ahead, component), moves, true);
    }
  }

  private goRound(path: Visit[], moves: Moves, component: Diagram): void {
    const { product } = this;
    const start = path.length - 1;
    const passes = (set: Diagram): boolean => path.slice(start).some((visit) => product.has(set, visit));
    extend(product, path, moves, this.accepting(component), component);
    for (const obligation of this.obligations) {
      const own = new Set(obligation.moves.commands);
      if (path.slice(start + 1).some(({ command }) => command && own.has(command))) continue;
      const excused = this.excused(obligation, component);
      const meeting = this.meeting(obligation, component);
      if (passes(excused) || meeting === EMPTY) continue;
      extend(product, path, moves, meeting, component);
      if (!passes(excused)) advance(product, path, obligation.moves, component);
    }
    const home = product.setOf(path[start]);
    if (path.length - 1 > start && product.has(home, path[path.length - 1])) return;
    extend(product, path, moves, product.step("backward", moves, home, component), component);
    advance(product, path, moves, home);
  }

  private accepting(set: Diagram): Diagram {
    return this.product.map(set, (part, location) => (this.isAccepting(location) ? part : EMPTY));
  }

  private excused({ isStrong, disabled, answered = EMPTY }: Obligation, set: Diagram): Diagram {
    const { product } = this;
    return product.map(set, (part) => product.space.forest.intersection(part, isStrong ? answered : disabled));
  }

  /** The states of the set that meet the obligation, or can by a step within the set. */
  private meeting(obligation: Obligation, set: Diagram): Diagram {
    const { product } = this;
    return product.space.forest.union(
      this.excused(obligation, set),
      product.step("backward", obligation.moves, set, set),
    );
  }

  /** Leaving out the commands that can be on no cycle in the set often spares hundreds of rounds of trimming. */
  private usefulMoves(set: Diagram, moves: Moves): Moves {
    const { space } = this.product;
    const states = this.product.partsOf(set).reduce((all, part) => space.forest.union(all, part));
    const commands = returning(moves.commands.filter(space.tester(states, false)));
    return commands.length === moves.commands.length ? moves : movesOf(space, commands, moves.repeated);
  }
}
