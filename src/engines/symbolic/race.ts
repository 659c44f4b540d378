import { Interrupted } from "../../base/limits";
import type { FlatSystem } from "../../system/flat/flat-system";
import { Exploration } from "./exploration";
import type { Meter } from "./meter";
import type { Order } from "./order/groups";
import { Sifting } from "./order/sifting";

const FIRST_WORK = 20_000;
/** The work of the second order, for each unit of the leader's. The k-th gets 1 / (k - 1) of that. */
const SHARE = 1 / 10;
/** Once a turn has multiplied the states by this much, counts say little about what is to come, and shares are larger. */
const ERRATIC = { leap: 1000n, share: 1 / 4 };
/** One operation can take for ever in a bad order. So a turn is broken off at this many times its length. */
const MOST_OVERRUN = 2;
/** When they take this much of the memory together, those that are behind give theirs up. */
const MOST_LOAD = 1 / 2;

/**
 * After this turn of the leader's and every second one, its diagram is sifted, for about a tenth of the time so far.
 * A lesser gain in size than this says little about the work.
 */
const SIFTING = { turn: 5, leastWork: 400_000, leastWorkPerEdge: 6, gain: 2.5 };

interface Racer {
  readonly order: Order;
  /** It has a right to so many turns. */
  readonly trial?: number;
  exploration?: Exploration;
  /** How many states it had found after each turn. Each is as long as all before it. */
  readonly counts: bigint[];
}

/**
 * Explores in several orders by turns, since only the work itself shows which is good. The one that has found the most
 * states leads and gets most of the work, and so does one that has found more than the leader had with as much. All the
 * others keep a share, for saturation can find next to nothing for long and then everything. So a bad first choice
 * costs a bounded factor. Turns are counted in work, so every run takes the same course.
 */
export class Race {
  private racers: Racer[];
  private share = SHARE;
  private siftingTurn = SIFTING.turn;

  constructor(
    private readonly system: FlatSystem,
    orders: readonly Order[],
    private readonly meter: Meter,
  ) {
    this.racers = orders.map((order) => ({ order, counts: [] }));
  }

  /** Goes on until the leader has had a turn, and gives it. */
  advance(): Exploration {
    this.sift(this.leader);
    for (;;) {
      const racer = this.next();
      try {
        const exploration = this.takeTurn(racer);
        if (exploration.isComplete) this.keep([racer]);
        else if (this.meter.load > MOST_LOAD) this.keep([this.leader]);
        if (racer === this.leader) return exploration;
      } catch (error) {
        if (!(error instanceof Interrupted && error.reason === "memory-limit") || this.racers.length === 1) throw error;
        this.keep(this.racers.filter((other) => other !== racer));
      }
    }
  }

  private get leader(): Racer {
    const found = ({ counts }: Racer): bigint => counts.at(-1) ?? 0n;
    return this.racers.reduce((best, racer) => (found(racer) > found(best) ? racer : best));
  }

  private next(): Racer {
    const { leader } = this;
    const others = this.racers.filter((racer) => racer !== leader);
    const isDue = ({ counts, trial = 0 }: Racer, rank: number): boolean => {
      const turn = counts.length - 1;
      // It is compared with a point half way through the leader's next turn, so that a near tie does not count.
      const isAhead =
        turn >= 0 && counts[turn] ** 2n > leader.counts[turn] * (leader.counts[turn + 1] ?? counts[turn] ** 2n);
      return (
        isAhead || counts.length < trial || 2 ** counts.length <= (2 ** leader.counts.length * this.share) / (rank + 1)
      );
    };
    return others.find((racer, rank) => racer.counts.length <= leader.counts.length && isDue(racer, rank)) ?? leader;
  }

  private takeTurn(racer: Racer): Exploration {
    const { counts } = racer;
    racer.exploration ??= new Exploration(this.meter.spaceFor(this.system, racer.order));
    const { exploration } = racer;
    const { space } = exploration;
    const work = FIRST_WORK * 2 ** Math.max(0, counts.length - 1);
    space.forest.within(MOST_OVERRUN * work, () => exploration.advance(work));
    const { count } = exploration.extent;
    if (count > ERRATIC.leap * (counts.at(-1) ?? count)) this.share = ERRATIC.share;
    counts.push(count);
    return exploration;
  }

  /** The states themselves may show which slots belong together, where the commands do not. */
  private sift({ order, exploration, counts }: Racer): void {
    if (!exploration || counts.length < this.siftingTurn || this.meter.load > MOST_LOAD) return;
    this.siftingTurn = counts.length + 2;
    const { space, reached, extent } = exploration;
    const work = SIFTING.leastWork + space.work / 2;
    if (work < SIFTING.leastWorkPerEdge * extent.edges) return;
    const sifting = new Sifting(space.forest, reached);
    sifting.sift(work);
    if (SIFTING.gain * sifting.size > extent.edges) return;
    const sifted = sifting.origins.map((level) => order[level]);
    this.racers.unshift(
      { order: sifted, counts: [], trial: counts.length },
      { order: sifted.toReversed(), counts: [] },
    );
  }

  private keep(racers: Racer[]): void {
    this.racers = racers;
    this.meter.keepOnly(racers.flatMap(({ exploration }) => exploration?.space ?? []));
  }
}
