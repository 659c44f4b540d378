import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createSafetySearch } from "../../src/search/safety/safety-search";
import { createVisitedSet } from "../../src/store/create-visited-set";
import { Header, KeyTable } from "../../src/store/key-table";
import { LossySet } from "../../src/store/lossy-set";
import { Budget, Region, sharedWords } from "../../src/store/memory";
import { StoreKeeper } from "../../src/store/store-keeper";
import { Visit } from "../../src/store/visited-set";
import { countersToy, runToEnd, toyMachine, toySettings } from "../support/toy-machine";

/** Distinct for distinct indices, with few values in each part, among them -1 and 0. */
function stateFor(index: number, words: number): Int32Array {
  const state = new Int32Array(words).fill(-1);
  for (let bit = 0; bit < 24; bit++) state[Math.floor(((bit % 6) * words) / 6)] += index & (1 << bit);
  return state;
}

describe("a region", () => {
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
        const keeper = new StoreKeeper(words, new Budget(150_000));
        const ids = new Map<number, number>();
        for (const index of indices) if (!ids.has(index)) ids.set(index, ids.size);
        expect(indices.map((index) => keeper.intern(stateFor(index, words), 0))).toEqual(
          indices.map((i) => ids.get(i)),
        );
        expect([...ids].every(([index, id]) => `${keeper.store.copyOf(id)}` === `${stateFor(index, words)}`)).toBe(
          true,
        );
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  test("gives each key of a large table one id, whichever batch it comes in", () => {
    const [count, batch] = [600_000, 1000];
    const keeper = new StoreKeeper(2, new Budget(1 << 26));
    const [keys, ids] = [new Int32Array(2 * batch), new Int32Array(batch)];
    const known = new Int32Array(count).fill(-1);
    let changed = 0;
    for (let first = 0; first < 2 * count; first += batch) {
      // Each index comes twice in a row, and the second pass is not sifted.
      const indexAt = (place: number) => ((first + place) >> 1) % count;
      for (let place = 0; place < batch; place++) keys.set([indexAt(place), 7], 2 * place);
      for (const isThinned of [first % 3000 === 0, true]) {
        while (!keeper.store.roots.insertAll(keys, 0, batch, ids, isThinned)) {
          for (const step of keeper.makeRoom()) if (step) keeper.store.doChore(step.chore, 0, step.count);
        }
        ids.forEach((id, place) => {
          if (known[indexAt(place)] >= 0 && known[indexAt(place)] !== id) changed++;
          known[indexAt(place)] = id;
        });
      }
    }
    expect([changed, keeper.store.roots.keyCount, new Set(known).size]).toEqual([0, count, count]);
  });

  test("keeps its ids when a huge table changes to a larger sieve", () => {
    const count = 100_000;
    const header = sharedWords(Header.Length);
    header.set([1, 1 << 25, count]);
    const table = new KeyTable({
      header,
      keys: sharedWords(count),
      slots: sharedWords(1 << 25),
      holes: sharedWords(count),
    });
    const keys = Int32Array.from({ length: count }, (_, index) => 7 * index);
    const passes = Array.from({ length: 4 }, () => {
      const ids = new Int32Array(count);
      return table.insertAll(keys, 0, count, ids) && ids.every((id, index) => table.memory.keys[id] === keys[index]);
    });
    expect([table.keyCount, table.hasLargeSieve, ...passes]).toEqual([count, true, true, true, true, true]);
  });

  test.each([3, 4, 7, 20, 300])("fits more states of %i words than it could uncompressed", (words) => {
    const maxBytes = 1 << 20;
    const budget = new Budget(maxBytes);
    const keeper = new StoreKeeper(words, budget);
    let count = 0;
    while (keeper.intern(stateFor(count, words), 0) === count) count++;
    expect(keeper.store.isCompressed).toBe(true);
    expect(count).toBeGreaterThan(maxBytes / (4 * words + 4));
    expect(budget.used).toBeLessThanOrEqual(maxBytes);
    for (const id of [0, 1, count >> 1, count - 1]) expect(keeper.store.copyOf(id)).toEqual(stateFor(id, words));
  });

  test("leaves alone states that share nothing", () => {
    const keeper = new StoreKeeper(8, new Budget(1 << 18));
    let count = 0;
    while (keeper.intern(new Int32Array(8).fill(count).with(0, -count), 0) === count) count++;
    expect(keeper.store.isCompressed).toBe(false);
    expect(count).toBeGreaterThan(2 ** 18 / 40);
  });

  test("can still be read if memory runs out while it is compressed", () => {
    const budget = new Budget(1 << 21);
    const keeper = new StoreKeeper(40, budget);
    const stateOf = (index: number): Int32Array => new Int32Array(40).with(0, index);
    let count = 0;
    for (; 160 * count <= 1 << 19; count++) keeper.intern(stateOf(count), 0);
    const steps = keeper.makeRoom();
    let step = steps.next();
    for (; !step.done; step = steps.next()) {
      if (step.value) keeper.store.doChore(step.value.chore, 0, step.value.count);
      else budget.take(budget.free);
    }
    expect([step.value, keeper.store.isCompressed, keeper.intern(stateOf(0), 0)]).toEqual([false, true, -1]);
    for (let id = 0; id < count; id++) expect(keeper.store.copyOf(id)).toEqual(stateOf(id));
  });
});

describe.each(["exact", "compact", "bitstate"] as const)("a visited set that is %s", (kind) => {
  const { code } = toyMachine(countersToy(3, 2));

  test("keeps marks apart, across growth", () => {
    const set = createVisitedSet(kind, code, new Budget(1 << 26), 0);
    const states = Array.from({ length: 20_000 }, (_, index) => stateFor(index, 3));
    expect(states.every((state, index) => set.add(state, 0, index % 8) === Visit.New)).toBe(true);
    expect(states.every((state, index) => set.add(state, 0, index % 8) === Visit.Seen)).toBe(true);
    expect(states.some((state, index) => set.has(state, 0, (index + 1) % 8))).toBe(false);
    expect(set.count).toBe(2500);
    expect(set.coverage(0)?.store).toBe(kind === "exact" ? undefined : kind);
  });

  test("stays within its budget", () => {
    const budget = new Budget(50_000);
    const set = createVisitedSet(kind, code, budget, 0);
    const visits = Array.from({ length: 10_000 }, (_, index) => set.add(stateFor(index, 3), 0, 0));
    expect(visits.includes(Visit.Full)).toBe(kind !== "bitstate");
    expect(budget.used).toBeLessThanOrEqual(50_000);
  });
});

describe("bitstate", () => {
  test("uses little of a large table for few states, and forgets none when it moves to bits", () => {
    const set = new LossySet(2, new Budget(1 << 25), 0, 1 << 25);
    const states = Array.from({ length: 150_000 }, (_, index) => stateFor(index, 2));
    for (const state of states.slice(0, 100)) set.add(state, 0, 0);
    expect(set.bytes).toBeLessThan(10_000);
    for (const state of states) set.add(state, 0, 0);
    expect(set.bytes).toBeGreaterThan(0.99 * 2 ** 25);
    expect(states.every((state) => set.has(state, 0, 0))).toBe(true);
  });

  test.each([2, 4, 16])("estimates the share that it stored of states with %i bits each", (bits) => {
    const offered = 80_000;
    const set = new LossySet(2, new Budget(1 << 20), 0, (offered * bits) / 8);
    for (let index = 0; index < offered; index++) set.add(stateFor(index, 2), 0, 0);
    expect(set.coverage(offered)).toMatchObject({
      estimatedCoverage: { high: expect.closeTo(set.count / offered, 2) },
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
