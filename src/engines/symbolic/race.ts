import { Interrupted } from "../../base/limits";
import type { FlatSystem } from "../../system/flat/flat-system";
import { Exploration } from "./exploration";
import type { Meter } from "./meter";
import type { Order } from "./order/groups";

const FIRST_WORK = 20_000;
/** The work of the second order, for each unit of the leader's. The k-th gets 1 / (k - 1) of that. */
const SHARE = 1 / 10;
/** Where some order has found this many times more states than another with the same work, the shares are larger. */
const SENSITIVE = { spread: 100, share: 1 / 2 };
/** One operation can take for ever in a bad order. So a turn is broken off at this many times its length. */
const MOST_OVERRUN = 2;
/** When they take this much of the memory together, those that are behind give theirs up. */
const MOST_LOAD = 1 / 2;

interface Racer {
  readonly order: Order;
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

  constructor(
    private readonly system: FlatSystem,
    orders: readonly Order[],
    private readonly meter: Meter,
  ) {
    this.racers = orders.map((order) => ({ order, counts: [] }));
  }

  /** Goes on until the leader has had a turn, and gives it. */
  advance(): Exploration {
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
    const isDue = ({ counts }: Racer, rank: number): boolean => {
      const turn = counts.length - 1;
      // It is compared with a point half way through the leader's next turn, so that a near tie does not count.
      const isAhead =
        turn >= 0 && counts[turn] ** 2n > leader.counts[turn] * (leader.counts[turn + 1] ?? counts[turn] ** 2n);
      return isAhead || 2 ** counts.length <= (2 ** leader.counts.length * this.share) / (rank + 1);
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
    const count = space.count(exploration.reached);
    const theirs = this.leader.counts[counts.length] ?? count;
    const spread = BigInt(SENSITIVE.spread);
    if (count > spread * theirs || theirs > spread * count) this.share = SENSITIVE.share;
    counts.push(count);
    return exploration;
  }

  private keep(racers: Racer[]): void {
    this.racers = racers;
    this.meter.keepOnly(racers.flatMap(({ exploration }) => exploration?.space ?? []));
  }
}
