// The tuning constants of the stores and the searches. None of them can make a verdict wrong.
// Work is counted in transitions followed.

/** Up to this many states a search is over sooner than threads or hunters would warm up. */
export const LARGE_FROM = 50_000;
/** Enough to tell which variables take many values, and decoded in a few milliseconds. */
export const SAMPLE_SIZE = 2000;

// Memory

/** Up to this many words a region grows by copying, which is cheaper than reserving address space. */
export const COPY_LIMIT_WORDS = 1 << 17;
/** Where address space is limited a region takes this share of what is left, since a search has about ten regions. */
export const ADDRESS_SPACE_SHARE = 1 / 32;
/** But it reserves this multiple of its size if it can, since each move costs a copy and a recompilation. */
export const RESERVATION_FACTOR = 8;
/** A region that passes this many words has dead ones collected, since a collection is cheap beside filling it. */
export const COLLECT_FROM_WORDS = 1 << 22;

// Hash tables

export const FIRST_SLOTS = 1024;
/** Linear probing slows sharply above the first load. The second is borne when there is no memory to grow. */
export const USUAL_LOAD = 0.78;
export const MAX_LOAD = 0.92;
/** From this many slots a table outgrows the cache, and lasts long enough to repay code that is compiled for it. */
export const LARGE_SLOTS = 1 << 16;

/** Rehashing is dear, so tables grow as fast as they can while large ones stay near 16 bytes for a narrow key. */
export function growthFactor(slots: number, words: number): number {
  if (slots < 1 << 22) return 4;
  if (slots === 1 << 22) return words === 1 ? 3.25 : 2.25;
  return words === 1 ? 2.3 : 2;
}

/** States that are expanded, or keys that are looked up, at once: enough to overlap misses, few enough to stay cached. */
export function batchSizeFor(words: number): number {
  return Math.max(8, Math.min(512, Math.floor(8192 / words)));
}

/** Wider keys cost more to keep in the duplicate cache than to look up. */
export const MAX_CACHED_WORDS = 4;
/** The duplicate cache of a small table is quick to make, that of a large one fits a core's cache. */
export const CACHE_WORDS = { small: 1 << 8, large: 1 << 14 };

/** Compression costs time, so it waits until states fill this share of memory, or wide ones this many bytes. */
export const COMPRESS_FROM = { share: 1 / 4, wideWords: 16, wideBytes: 64 << 20 };
/** A sample of this many words tells whether compression pays, in a few milliseconds. */
export const TRIAL_WORDS = 1 << 18;

/** A larger table of bits is not touched until fingerprints have filled a share of it, so small searches stay small. */
export const DEFER_BITS = { fromBytes: 16 << 20, share: 1 / 32 };
/** A table of bits of up to this many words stays in the cache. It spreads a state's bits further, and so loses fewer. */
export const CACHED_BIT_WORDS = 1 << 19;
/** A bitstate search's stacks get this share. So many bytes come on top of the limit, so that tiny tables work. */
export const BITSTATE_STACK = { share: 1 / 8, extraBytes: 32 << 20 };

// Threads

/** V8 takes about this long to optimise a search, on the core that a second thread would need. */
export const WARM_UP_MILLISECONDS = 600;
/** Threads skip the warm-up once the queue holds this multiple of `largeFrom`, since much work is then sure to come. */
export const EAGER_QUEUE = 1.5;
/** A range of fewer chunks is not worth waking the workers for. */
export const MIN_SHARED_CHUNKS = 3;
/**
 * For each thread in a round. Long chunks keep neighbouring states, and so most duplicates, in one thread's caches.
 * With fewer of them, threads would wait too long for the last.
 */
export const ROUND = { batches: 512, chunks: 32 };
/** Slots or ids in a chunk of rehashing, which then takes about as long as one of expanding. */
export const REHASH_CHUNK = 1 << 14;
/** Polls before a thread sleeps, since most waits are shorter than waking takes. */
export const SPINS = 20_000;
/** The main thread sleeps no longer than this, so that it notices limits and dead workers. */
export const MAX_SLEEP_MILLISECONDS = 20;
/** What V8 and malloc reserve for a thread, doubled to leave the stores as much. V8 aborts if it is refused. */
export const THREAD_ADDRESS_BYTES = 768 << 20;

// Depth-first search

/** Steps between two pauses. Threads take more, since they wait for one another after each turn. */
export const TURN_STEPS = { alone: 1 << 8, shared: 1 << 13 };
/** The stacks that a thread takes in turn, once a lossy table is larger than the cache. */
export const LANES = 8;
/** Successors are kept for the frames nearest the top, as far as they fit in a core's cache. */
export const SUCCESSOR_LIST_WORDS = 1 << 15;
/** Of a fair search's memory, for the window. Half as much again is held back for analysing it. */
export const WINDOW_SHARE = 1 / 6;

// The portfolio

/** Nested depth-first search runs first, up to this share of `largeFrom`: small products then need no graph. */
export const HEAD_START_SHARE = 1 / 20;

/**
 * The hunters' work for each unit of the exhaustive search's; theirs takes about five times as long, unless the search
 * pays for symmetry. After a first look it rises only with the signs that the search will not finish: that most of its
 * states still wait in the queue, or that it has run long. The patient hunters get a further share.
 */
export function huntingShares(backlog: number, work: number, hasSymmetry: boolean): { all: number; patient: number } {
  const firstLook = 1 / 128 / (1 + work / 2 ** 21);
  const early = 512 * firstLook * backlog ** 16;
  const hopeless = backlog ** 8 * Math.min(4, work / 2 ** 21);
  return {
    all: firstLook + backlog ** 4 + hopeless + Math.min(1 / 16, work / 2 ** 33),
    patient: early + Math.min(1 / 2, (backlog ** 4 * work) / 2 ** 23) + (hasSymmetry ? hopeless : 0),
  };
}

/**
 * They start once they are owed this share of `largeFrom`, and each waits that much longer than the last to
 * begin. Running a hunter's code cold takes some 10 ms, which a short search should not pay five times.
 */
export const HUNTING_FROM = 1 / 4;
export const DISCOVERY = {
  /** A hunter earns this much work for each value that it is the first to meet, paid at up to this share. */
  work: 16,
  maxShare: 1 / 4,
  /** Many values are a sign of a huge space, so each hunter earns as much for this many that any has met. */
  shared: 1 << 13,
  /** This bounds the values, and so what a long count can cost a search that finishes. */
  tableBytes: 1 << 15,
};
/** A hunter's lead is this multiple of what it took to outgrow a machine, or this work after so many machines. */
export const LEAD = { factor: 8, work: 1 << 16, machines: 3 };
/** A layout gives a variable this many bits, and yet not all of its type's, only if it was seen to count far. */
export const COUNTER_BITS = 10;
/** A turn of a hunter that counts its own work. */
export const HUNTER_TURN_WORK = 1 << 10;
/** What starting a hunter costs, mostly to get its table from the system. */
export const HUNTER_START_WORK = 1 << 14;
/** Their further share once memory has run out, when nothing else can still help. */
export const LAST_TURN_SHARE = 1 / 8;
/** Their memory, which the exhaustive search must do without. */
export const HUNTING_MEMORY = { share: 1 / 16, maxBytes: 256 << 20 };
/** A hunter's table stays in the processor's cache. When it is full, another order of moves is the better bet. */
export const HUNTER_TABLE_BYTES = 2 << 20;
/** Once a hunter has found every goal, breadth-first search may do this much more to find shortest paths. */
export const GRACE = { work: 500_000, share: 1 / 10 };

/**
 * A walk ends after at least `patience` old states in a row. Its priorities last for up to 2 ** `periodBits` steps. It
 * shuns up to a share of the fields, but takes the last of `tries` moves whatever that changes.
 */
export const WALKS = { patience: 32, periodBits: 16, shunnedShare: 1 / 4, tries: 8 };
/**
 * Each novelty search takes its styles in turn. A unit of distance costs as much as e ** `greed` times the expansions.
 * Of the states with the same counts in all families, it looks at `copies`.
 */
export const NOVELTY_STYLES = {
  guided: [
    { usesFamilies: true, greed: 1, copies: 1 },
    { usesFamilies: false, greed: 1, copies: 1 },
  ],
  unguided: [
    { usesFamilies: true, greed: 0, copies: 1 },
    { usesFamilies: true, greed: 0, copies: 4 },
  ],
};
export const NOVELTY = {
  /** An attempt expands this many states, and in every 2 ** k-th round 2 ** k times as many. */
  expansions: 1 << 13,
  projections: 16,
  /** The most that one projection has. */
  familiesEach: 4,
  /** A state is dropped if, in each projection, this many with its value are waiting. */
  waiting: 8,
  /** A state is expanded though its cost has risen by this much since it was queued. */
  slack: 0.2,
  /** The work of a step in the queue, and what a successor saves beside depth-first search if it is dropped at once. */
  queueWork: 2,
  savedWork: 1 / 2,
};
export const GUIDE = {
  /** The guards of this many steps before an assertion count, while there are few ways to each location. */
  stepsBack: 8,
  maxEntrances: 3,
  /** These keep the analysis, and each guess, cheap in a huge model. */
  maxCommands: 1 << 16,
  maxTerms: 1 << 10,
};

// Graphs and counterexamples

/** A growing graph is analysed at geometric sizes, so that all the analyses cost little more than the last. */
export const ANALYSIS = { firstSize: 1024, growth: 4 };
/** Memory for the analysis is held back for a graph this much larger, since the search stops only between rounds. */
export const ANALYSIS_MARGIN = 1.25;
/** Shortening may expand this many states and this share of those searched, so it never dominates the time. */
export const SHORTENING_EFFORT = { base: 16_384, share: 1 / 16 };
/** A state with many successors counts as several. */
export function effortOf(successors: number): number {
  return Math.max(1, successors / 8);
}

/** It works in what its search has left, but the least comes on top of the limit. */
export const SHORTENING_BYTES = { least: 8 << 20, most: 128 << 20 };
/** The first look around a path gets this share of the effort, since several narrow looks beat one wide one. */
export const FIRST_LOOK_SHARE = 1 / 8;
/** Another round on a lasso is worth its cost only after one that left at most this share of the length. */
export const WORTHWHILE_RATIO = 0.8;
/** A step of estimated distance counts this many times as much as a step taken, which keeps a search narrow. */
export const GREED = 3;
/** A value that changes at most this often along a path is likely to need just the right moment. */
export const RARE_CHANGES = 8;
