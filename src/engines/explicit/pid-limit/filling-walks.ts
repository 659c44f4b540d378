import { checkpoint } from "../../../base/limits";
import { Xorshift } from "../../../base/xorshift";
import { choiceBy } from "../../../compile/stepper/choice";
import { sharedStepper } from "../../../compile/stepper/stepper";
import type { Actor, Choice, Run, Walker } from "../../../compile/stepper/types";
import { MAX_PROCESSES, type Model, type ProcessType } from "../../../ir/model";
import { avalanche } from "../../../store/hash";

export type Fault = "assertions" | "deadlock";

/** A walk stays in a loop with a chance of a half for each choice on the way, so many may end early. */
const WALKS = { all: 512, filling: 4, steps: 40_000 };
/** The walks that go on from a full table. */
const ENDINGS = 32;
/** They free no more pids than this unless they must, or a loop with a long body would never fill the table again. */
const MOST_FREED = 4;
/** A walk ends after this many steps that bring no more processes than it has had. */
const PATIENCE = 200;

interface Place {
  readonly type: ProcessType;
  readonly location: number;
}

/** The steps so far, and where they have left the processes. */
class Course {
  constructor(
    private readonly model: Model,
    readonly choices: Choice[],
    readonly places: Place[],
  ) {}

  /** The pids of those that have not finished, newest first. */
  get unfinished(): number[] {
    const pids: number[] = [];
    for (let pid = this.places.length - 1; pid >= 0; pid--)
      if (this.places[pid].location !== this.places[pid].type.final) pids.push(pid);
    return pids;
  }

  copy(): Course {
    return new Course(this.model, [...this.choices], [...this.places]);
  }

  /** `order` names the processes that go first, and `habit` fixes the choice that is made at each location. */
  follow(walker: Walker, random: Xorshift, order: () => number[] | undefined, habit: () => number): Fault | undefined {
    const { places, model } = this;
    const fractionAt = ({ type, location }: Place): number =>
      (avalanche(avalanche(habit() + model.processTypes.indexOf(type)) + location) >>> 0) / 2 ** 32;
    for (let [most, idle, last] = [0, 0, 0]; idle++ < PATIENCE; ) {
      checkpoint(places.length);
      const favourites = order()?.map((pid) => ({ pid, fraction: fractionAt(places[pid]) }));
      if (!favourites) break;
      if (!walker.step(random.bits(), places[last] ? fractionAt(places[last]) : 0, favourites))
        return places.every(({ type, location }) => type.locations[location].validEnd) ? undefined : "deadlock";
      const { actor, partner } = walker;
      this.choices.push(choiceBy(actor, partner));
      if (walker.hasFailed) return "assertions";
      for (const mover of partner ? [actor, partner] : [actor]) this.note(mover);
      last = (partner ?? actor).pid;
      if (places.length > most) [most, idle] = [places.length, 0];
    }
    return undefined;
  }

  private note({ pid, type, transition: { action, target } }: Actor): void {
    this.places[pid] = { type, location: target };
    if (action.kind === "exit") this.places.pop();
    if (action.kind === "run") this.places.push(birthplace(this.model, action));
  }
}

function birthplace({ processTypes }: Model, { processType }: { readonly processType: number }): Place {
  return { type: processTypes[processType], location: processTypes[processType].start };
}

/**
 * Looks for runs on which finished processes use up the pids or the channels, which no reduced search takes.
 *
 * A walk always makes the same choice at a location, so that it stays in a loop, and removes a process only if nobody
 * else can move. The newest goes first, which leaves the older ones their own `run` for when few pids are left. From a
 * full table, shorter walks then try other orders and choices. To use up the channels before the pids, a walk removes
 * at once the processes that have few.
 */
export function* fillingWalks(model: Model, seeksDeadlock: () => boolean): Generator<{ fault?: Fault; run: Run }> {
  const stepper = sharedStepper(model);
  const start = stepper.initial();
  const random = new Xorshift();
  const channelCounts = [...new Set(model.processTypes.map(({ locals }) => locals.channels.length))];
  if (!("words" in start)) return;
  for (
    let [walks, filled, steps] = [0, 0, 0];
    walks < WALKS.all && filled < WALKS.filling && steps < WALKS.steps;
    walks++
  ) {
    const course = new Course(
      model,
      [],
      model.initialProcesses.map((process) => birthplace(model, process)),
    );
    const { places } = course;
    const habit = random.bits();
    const fewest = seeksDeadlock() && filled % 2 === 0 ? 0 : random.pick(channelCounts);
    function newestFirst(): number[] | undefined {
      const top = places.length - 1;
      const isSpare = top >= 0 && places[top].type.locals.channels.length < fewest;
      return places.length === MAX_PROCESSES ? undefined : [...(isSpare ? [top] : []), ...course.unfinished];
    }
    const [fault, state] = stepper.walk(
      start,
      (walker) => [course.follow(walker, random, newestFirst, () => habit), walker.state()] as const,
    );
    yield { fault, run: { choices: course.choices } };
    steps += course.choices.length;
    if (fault || places.length < MAX_PROCESSES) continue;
    filled++;
    for (let endings = 0; endings < ENDINGS; endings++) {
      const ending = course.copy();
      const whim = random.fraction() ** 2;
      const fewestLeft = MAX_PROCESSES - 1 - (endings % MOST_FREED);
      const anyFirst = (): number[] => {
        const pids = ending.unfinished;
        const top = ending.places.length > fewestLeft ? [ending.places.length - 1] : [];
        return pids.length > 0 && random.fraction() < 0.5 ? [random.pick([...top, ...pids]), ...pids] : pids;
      };
      const found = stepper.walk(state, (walker) =>
        ending.follow(walker, random, anyFirst, () => (random.fraction() < whim ? random.bits() : habit)),
      );
      yield { fault: found, run: { choices: ending.choices } };
    }
  }
}
