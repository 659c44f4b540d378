import { expect, test } from "vitest";
import { Levels } from "../../src/search/safety/levels";
import { Budget } from "../../src/store/memory";
import { StoreKeeper } from "../../src/store/store-keeper";
import { graphToy, toyMachine } from "../support/toy-machine";

test.each([
  { widths: [1, 10, 100], forecast: 222, isPastPeak: false },
  { widths: [1, 10, 100, 8], forecast: 130, isPastPeak: true },
  { widths: [1, 50, 50, 50], forecast: 202, isPastPeak: false },
])("levels forecast the size of a search: %o", ({ widths, ...expected }) => {
  const budget = new Budget(1 << 20);
  const levels = new Levels(toyMachine(graphToy([[]])), new StoreKeeper(1, budget).store, budget);
  let start = 0;
  for (const width of [0, ...widths]) {
    start += width;
    levels.begin(start);
  }
  expect({ forecast: levels.forecast(), isPastPeak: levels.isPastPeak }).toEqual(expected);
});
