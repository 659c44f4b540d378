import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DEFAULT_MEMORY } from "../../src/base/memory";
import { createSafetySearch } from "../../src/search/safety-search";
import { ExactSet } from "../../src/store/exact-set";
import { LossySet } from "../../src/store/lossy-set";
import { Budget, Region } from "../../src/store/memory";
import { StoreAllocator } from "../../src/store/store-allocator";
import type { VisitedSet } from "../../src/store/visited-set";
import { countersToy, runToEnd, toyMachine, toySettings } from "../support/toy-machine";

/** Distinct for distinct indices, with few values in each part, among them -1 and 0. */
function stateFor(index: number, words: number): Int32Array {
  const state = new Int32Array(words).fill(-1);
  for (let bit = 0; bit < 24; bit++) state[Math.floor(((bit % 6) * words) / 6)] += index & (1 << bit);
  return state;
}

/** The state's id, or -1 if there is no room. */
function intern(allocator: StoreAllocator, state: Int32Array): number {
  const ids = new Int32Array(1);
  return allocator.insert(state, 0, 1, ids) ? ids[0] : -1;
}

/** Adds marks one at a time, as a depth-first search does. */
function visiting(set: VisitedSet) {
  const key = new Int32Array(2);
  const visits = {
    entries: 0,
    has(state: Int32Array, mark = 0): boolean {
      set.table.lookUp(state, 1, mark, key);
      return key[0] === 0;
    },
    add(state: Int32Array, mark = 0): "new" | "seen" | "full" {
      if (set.roomFor(visits.entries, 1) === 0) return "full";
      if (visits.has(state, mark) || !set.table.add(key[0], key[1])) return "seen";
      visits.entries++;
      return "new";
    },
  };
  return visits;
}

describe("a region", () => {
  test("reserves little where address space is short, and moves when it must", () => {
    let space = 64 << 20;
    const allocate = (bytes: number) => {
      space -= bytes;
      return DEFAULT_MEMORY.allocate(bytes);
    };
    const budget = new Budget(2 ** 34, { allocate, addressSpace: () => space });
    const region = new Region(budget);
    let length = 1 << 17;
    for (; region.ensure(length); length *= 2) region.words[length - 1] = length;
    expect([length, region.words[(1 << 17) - 1], budget.moves > 0, space >= 0]).toEqual([1 << 24, 1 << 17, true, true]);
  });

  test("keeps its contents as it grows and moves to shared memory", () => {
    const region = new Region(new Budget(1 << 24));
    let filled = 0;
    for (const length of [3, 1000, 1 << 20]) {
      expect(region.ensure(length)).toBe(true);
      for (; filled < length; filled++) region.words[filled] = filled;
    }
    expect(region.words.buffer).toBeInstanceOf(SharedArrayBuffer);
    expect(region.words.subarray(0, filled).every((word, index) => word === index)).toBe(true);
  });

  test("stays within its budget", () => {
    const budget = new Budget(400);
    const region = new Region(budget);
    expect([region.extend(100), region.extend(101), budget.used]).toEqual([true, false, 400]);
  });
});

describe("the exact store", () => {
  test("numbers states as a Map does", () => {
    const cases = fc.tuple(
      fc.integer({ min: 1, max: 70 }),
      fc.array(fc.nat(3000), { minLength: 900, maxLength: 2000 }),
    );
    fc.assert(
      fc.property(cases, ([words, indices]) => {
        // Little enough memory that most widths are compressed part of the way through.
        const allocator = new StoreAllocator(words, new Budget(150_000));
        const ids = new Map<number, number>();
        for (const index of indices) if (!ids.has(index)) ids.set(index, ids.size);
        expect(indices.map((index) => intern(allocator, stateFor(index, words)))).toEqual(
          indices.map((i) => ids.get(i)),
        );
        expect([...ids].every(([index, id]) => `${allocator.store.copyOf(id)}` === `${stateFor(index, words)}`)).toBe(
          true,
        );
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  test("gives each key of a large table one id, whichever batch it comes in", () => {
    const [count, batch] = [300_000, 1000];
    const allocator = new StoreAllocator(2, new Budget(1 << 26));
    const [keys, ids] = [new Int32Array(2 * batch), new Int32Array(batch)];
    const known = new Int32Array(count).fill(-1);
    let changed = 0;
    for (let first = 0; first < 4 * count; first += batch) {
      // Each index comes twice in a row, and again long after the duplicate cache has forgotten it.
      const indexAt = (place: number) => ((first + place) >> 1) % count;
      for (let place = 0; place < batch; place++) keys.set([indexAt(place), 7], 2 * place);
      allocator.insert(keys, 0, batch, ids);
      ids.forEach((id, place) => {
        if (known[indexAt(place)] >= 0 && known[indexAt(place)] !== id) changed++;
        known[indexAt(place)] = id;
      });
    }
    expect([changed, allocator.store.roots.keyCount, new Set(known).size]).toEqual([0, count, count]);
  });

  test.each([3, 4, 7, 20, 300])("fits more states of %i words than it could uncompressed", (words) => {
    const maxBytes = 1 << 20;
    const budget = new Budget(maxBytes);
    const allocator = new StoreAllocator(words, budget);
    let count = 0;
    while (intern(allocator, stateFor(count, words)) === count) count++;
    expect(allocator.store.isCompressed).toBe(true);
    expect(count).toBeGreaterThan(maxBytes / (4 * words + 4));
    expect(budget.used).toBeLessThanOrEqual(maxBytes);
    for (const id of [0, 1, count >> 1, count - 1]) expect(allocator.store.copyOf(id)).toEqual(stateFor(id, words));
  });

  test("leaves alone states that share nothing", () => {
    const allocator = new StoreAllocator(8, new Budget(1 << 18));
    let count = 0;
    while (intern(allocator, new Int32Array(8).fill(count).with(0, -count)) === count) count++;
    expect(allocator.store.isCompressed).toBe(false);
    expect(count).toBeGreaterThan(2 ** 18 / 40);
  });

  test("can still be read if memory runs out while it is compressed", () => {
    const budget = new Budget(1 << 21);
    const allocator = new StoreAllocator(40, budget);
    const stateOf = (index: number): Int32Array => new Int32Array(40).with(0, index);
    let count = 0;
    for (; 160 * count <= 1 << 19; count++) intern(allocator, stateOf(count));
    const steps = allocator.makeRoom();
    let step = steps.next();
    for (; !step.done; step = steps.next()) {
      if (step.value) allocator.store.rehash(step.value.task, 0, step.value.count);
      else budget.used = budget.maxBytes;
    }
    expect([step.value, allocator.store.isCompressed]).toEqual([false, true]);
    for (let id = 0; id < count; id++) expect(allocator.store.copyOf(id)).toEqual(stateOf(id));
  });
});

describe.each(["exact", "compact", "bitstate"] as const)("a visited set that is %s", (kind) => {
  const setIn = (budget: Budget) => (kind === "exact" ? new ExactSet(3, budget) : new LossySet(kind, 3, budget, 0));

  test("keeps marks apart, across growth", () => {
    const set = setIn(new Budget(1 << 26));
    const visits = visiting(set);
    const states = Array.from({ length: 20_000 }, (_, index) => stateFor(index, 3));
    expect(states.every((state, index) => visits.add(state, index % 8) === "new")).toBe(true);
    expect(states.every((state, index) => visits.add(state, index % 8) === "seen")).toBe(true);
    expect(states.some((state, index) => visits.has(state, (index + 1) % 8))).toBe(false);
    expect(set.conclude(20_000, 2500, 0).kind).toBe(kind === "exact" ? "complete" : "lossy");
  });

  test("stays within its budget", () => {
    const budget = new Budget(50_000);
    const visits = visiting(setIn(budget));
    const results = Array.from({ length: 10_000 }, (_, index) => visits.add(stateFor(index, 3)));
    expect(results.includes("full")).toBe(kind !== "bitstate");
    expect(budget.used).toBeLessThanOrEqual(50_000);
  });
});

describe("bitstate", () => {
  test("uses little of a large table for few states, and forgets none when it moves to bits", () => {
    const budget = new Budget(1 << 25);
    const visits = visiting(new LossySet("bitstate", 2, budget, 0));
    const states = Array.from({ length: 150_000 }, (_, index) => stateFor(index, 2));
    for (const state of states.slice(0, 100)) visits.add(state);
    expect(budget.used).toBeLessThan(10_000);
    for (const state of states) visits.add(state);
    expect(budget.used).toBeGreaterThan(0.99 * 2 ** 25);
    expect(states.every((state) => visits.has(state))).toBe(true);
  });

  test.each([2, 4, 16])("estimates the share that it stored of states with %i bits each", (bits) => {
    const offered = 80_000;
    const set = new LossySet("bitstate", 2, new Budget((offered * bits) / 8), 0);
    const visits = visiting(set);
    for (let index = 0; index < offered; index++) visits.add(stateFor(index, 2));
    expect(set.conclude(visits.entries, visits.entries, offered)).toMatchObject({
      coverage: { estimatedCoverage: { high: expect.closeTo(visits.entries / offered, 2) } },
    });
  });

  test.each([
    [0.1, true],
    [1, false],
    [4, false],
  ])("puts a search's coverage in its range, with %d bits for each state", async (bits, saturated) => {
    const settings = toySettings({ store: "bitstate", maxBytes: (bits * 30 ** 3) / 8 });
    const search = createSafetySearch(toyMachine(countersToy(3, 30)), 0, settings);
    const end = await runToEnd(search);
    const share = search.statistics().states / 30 ** 3;
    const low = expect.toSatisfy((low) => low < share);
    const high = expect.toSatisfy((high) => high > share - 0.005);
    expect(end).toMatchObject({ coverage: { estimatedCoverage: { low, high, saturated } } });
  });
});
