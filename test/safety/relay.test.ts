import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { WAITING } from "../../src/search/parallel/crew";
import { Clerk, RingControl } from "../../src/search/safety/clerk";
import { EXPAND, Expander, Tally } from "../../src/search/safety/expander";
import { Relay } from "../../src/search/safety/relay";
import { Budget } from "../../src/store/memory";
import { StoreKeeper } from "../../src/store/store-keeper";
import { countersToy, type Toy, toyMachine } from "../support/toy-machine";

// Every wait seems long, so that the relay soon begins to thin its batches.
beforeEach(() => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now += 150));
});
afterEach(() => vi.restoreAllMocks());

/** The two sides of a relay on one thread. The clerk sleeps through each call for which `sleeps` says so. */
function relayFor(toy: Toy, sleeps: () => boolean) {
  const machine = toyMachine(toy);
  const keeper = new StoreKeeper(toy.words, new Budget(1 << 26));
  keeper.intern(Int32Array.from(toy.initial[0]), 0);
  const tally = new Float64Array(Tally.Length);
  const expander = new Expander(machine, keeper.store, undefined, tally, 2);
  const relay = new Relay(machine, expander, () => sleeps() || clerk.fileAll());
  const clerk = new Clerk(relay.ring, expander.filer);
  return { keeper, tally, expander, relay };
}

/** Every stored state. A chunk fails whenever the store is full. */
function explore(toy: Toy, sleeps?: () => boolean): string[] {
  const { keeper, expander, relay } = relayFor(toy, sleeps ?? (() => true));
  const { store } = keeper;
  const chunkSize = sleeps ? relay.batch.receipt.deferred.length : store.seats;
  for (let from = 0; from < store.roots.idCount; ) {
    const to = Math.min(store.roots.idCount, from + chunkSize);
    if (sleeps ? relay.expand(from, to).next().value : expander.perform(EXPAND, from, to)) from = to;
    else for (const upkeep of keeper.makeRoom()) if (upkeep) store.doChore(upkeep.chore, 0, upkeep.count);
  }
  return Array.from({ length: store.roots.idCount }, (_, id) => store.copyOf(id).join()).sort();
}

test.each([
  { words: 4, counters: 4, size: 15 },
  { words: 7, counters: 7, size: 4 },
])("a relay stores what one thread does, however late the clerk is: %o", ({ words, counters, size }) => {
  const toy = countersToy(counters, size, words);
  const alone = explore(toy).join(" ");
  expect(alone.split(" ")).toHaveLength(size ** counters);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 40 }), (period) => {
      let calls = 0;
      expect(explore(toy, () => ++calls % period !== 0).join(" ") === alone).toBe(true);
    }),
    { seed: 1, numRuns: 5, examples: [[1], [1e9]] },
  );
});

test("the proviso holds when ids come back late", () => {
  const full = countersToy(3, 12);
  const toy: Toy = { ...full, ample: (state) => full.next(state).slice(0, 1) };
  const lastCounter = new Set(explore(toy, () => true).map((state) => state.split(",")[2]));
  expect(lastCounter.size).toBe(12);
});

test("a relay waits for a clerk that is stuck, and then has the chunk done again", () => {
  const { relay, tally, keeper } = relayFor(countersToy(2, 5), () => true);
  relay.ring.control[RingControl.Lock] = 1;
  const steps = relay.expand(0, 1);
  expect([steps.next().value, steps.next().value]).toEqual([WAITING, WAITING]);
  relay.ring.control[RingControl.Lock] = 0;
  expect([steps.next().value, relay.expand(0, 1).next().value]).toEqual([false, true]);
  expect([keeper.store.roots.keyCount, tally[Tally.Transitions]]).toEqual([3, 2]);
});
