import { type Machine, type Miss, Outgrown } from "../../../machine/machine";
import type { Search, SearchEnd, SearchStatistics } from "../../../machine/search";

/** Not an `Outgrown`, which would teach the implementation's layout the specification's lesson. */
class SpecificationOutgrown extends Error {
  constructor(readonly miss: Miss) {
    super("the specification's layout has no room");
  }
}

export function withOwnMisses(machine: Machine): Machine {
  const guarded = (call: () => number): number => {
    try {
      return call();
    } catch (error) {
      throw error instanceof Outgrown ? new SpecificationOutgrown(error.miss) : error;
    }
  };
  return {
    ...machine,
    start: () => guarded(() => machine.start()),
    expand: (states, offset, first) => guarded(() => machine.expand(states, offset, first)),
  };
}

/** Starts a search again whenever the specification outgrows its layout. */
export class RestartingSearch<Finding> implements Search<Finding> {
  private search: Search<Finding>;

  /** `learn` returns whether a roomier layout still fits in memory. */
  constructor(
    private readonly start: () => Search<Finding>,
    private readonly learn: (miss: Miss) => boolean,
  ) {
    this.search = start();
  }

  get findings(): ReadonlyMap<number, Finding> {
    return this.search.findings;
  }

  async advance(milliseconds: number, maxStates: number): Promise<SearchEnd | undefined> {
    try {
      return await this.search.advance(milliseconds, maxStates);
    } catch (error) {
      if (!(error instanceof SpecificationOutgrown)) throw error;
      if (!this.learn(error.miss)) return { kind: "out-of-memory" };
      this.search.close();
      this.search = this.start();
      return undefined;
    }
  }

  statistics(): SearchStatistics {
    return this.search.statistics();
  }

  close(): void {
    this.search.close();
  }
}
