import { entry } from "../../src/base/memo";

/** Wall-clock times, by what was timed. */
export class Times {
  private readonly byName = new Map<string, number[]>();

  async record(name: string, work: () => Promise<unknown>): Promise<void> {
    const start = performance.now();
    await work();
    entry(this.byName, name, () => []).push(performance.now() - start);
  }

  print(heading: string): void {
    console.log(heading);
    for (const [name, all] of this.byName) {
      const sorted = all.toSorted((a, b) => a - b);
      const [median, worst] = [sorted.length >> 1, sorted.length - 1].map((at) => sorted[at].toFixed(0).padStart(4));
      console.log(`  ${name.padEnd(28)} median ${median} ms   worst ${worst} ms`);
    }
  }
}
