import type { Machine } from "../../machine/machine";
import { sharedWords } from "../../store/memory";
import { MAX_SIFTED_WORDS } from "../../store/sieve";
import { Thinner } from "../../store/thinner";
import { PATIENCE_MILLISECONDS, WAITING } from "../parallel/crew";
import { awaitChange } from "../parallel/round";
import { type Batch, BatchHeader, createBatch, createReceipt, type Outbox } from "./batch";
import { backlogOf, Clerk, type Ring, RingControl } from "./clerk";
import type { Expander } from "./expander";

const BATCHES = 16;
/** Handing a batch over takes a few trips between the cores' caches, so it is larger than one that stays. */
const BATCH_WORDS = 1 << 13;
const MAX_BATCH_WORDS = 1 << 17;
/** The ring runs empty at the end of a chunk, but only there can the search pause. So chunks are sized by time. */
const CHUNK_MILLISECONDS = 20;
/** The most ids in a chunk, for each seat of a batch. */
const CHUNK_SEATINGS = 128;
/** Thinning is more code to optimise, so it begins once the clerk has held this thread up for this long. */
const THIN_FROM_MILLISECONDS = 25;
/** The relay is given up if, over this long, either thread works for less than this share of the time. */
const REVIEW_MILLISECONDS = 700;
const MIN_BUSY_SHARE = 0.45;

/** Every batch needs room for the most successors that the machine can make. */
export function fitsRelay(machine: Machine): boolean {
  return machine.successors.length <= MAX_BATCH_WORDS;
}

/**
 * Two threads as a pipeline: the main one expands, and a clerk files. The table then stays in one core's cache and
 * needs no atomic writes, and V8 optimises the model's code only once. The main thread stands in for a clerk that is
 * still starting, or asleep.
 */
export class Relay implements Outbox {
  readonly ring: Ring;
  /** How many ids to pass to `expand`. */
  chunkSize: number;
  batch: Batch;
  /** False once the work has proved so lopsided that both threads had better do both parts. */
  isWorthwhile = true;
  private readonly standIn: Clerk;
  private thinner: Thinner | undefined;
  private times = { running: 0, heldUp: 0 };

  constructor(
    private readonly machine: Machine,
    private readonly expander: Expander,
    private readonly wakeClerk: () => void,
  ) {
    const seats = Math.min(machine.batchLimit, Math.ceil(BATCH_WORDS / machine.code.words));
    this.chunkSize = seats;
    const receipt = createReceipt(CHUNK_SEATINGS * seats);
    const batches = Array.from({ length: BATCHES }, () =>
      createBatch(machine, seats, receipt, {
        successors: sharedWords(machine.successors.length),
        movers: new Uint8Array(new SharedArrayBuffer(machine.movers.length)),
      }),
    );
    const milliseconds = new Float64Array(new SharedArrayBuffer(8));
    this.ring = { control: sharedWords(RingControl.Length), milliseconds, batches };
    this.standIn = new Clerk(this.ring, expander.filer);
    this.batch = batches[0];
  }

  /**
   * As `Expander.expand`, but also false if the clerk stalled. It ends with the ring empty, and so not at all if the
   * clerk dies while filing.
   */
  *expand(from: number, to: number): Generator<typeof WAITING, boolean> {
    const began = performance.now();
    const isDone = this.expander.expand(from, to, this);
    while (!this.awaitBacklog(0)) yield WAITING;
    this.ring.control[RingControl.Failed] = 0;
    if (!isDone) this.thinner?.forget();
    this.adapt(to - from, performance.now() - began);
    return isDone;
  }

  send(): boolean {
    const { control, batches } = this.ring;
    this.takeSuccessors(this.batch);
    this.batch = batches[(Atomics.add(control, RingControl.Sent, 1) + 1) & (BATCHES - 1)];
    this.wakeClerk();
    return this.awaitBacklog(BATCHES - 1) && control[RingControl.Failed] === 0;
  }

  flush(): boolean {
    return this.awaitBacklog(0) && this.ring.control[RingControl.Failed] === 0;
  }

  /** Where the clerk falls behind, this thread does a part of its work. */
  private takeSuccessors({ header, successors, movers }: Batch): void {
    const { machine, thinner } = this;
    const count = header[BatchHeader.Successors];
    if (thinner && header[BatchHeader.NeedsIds] === 0 && backlogOf(this.ring) >= BATCHES / 2) {
      header[BatchHeader.Successors] = thinner.thin(count, successors);
      return;
    }
    successors.set(machine.successors.subarray(0, count * machine.code.words));
    if (header[BatchHeader.NeedsIds] !== 0) movers.set(machine.movers.subarray(0, count));
  }

  /** False if the clerk makes no progress. */
  private awaitBacklog(most: number): boolean {
    const { ring } = this;
    for (;;) {
      const filed = Atomics.load(ring.control, RingControl.Filed);
      if (backlogOf(ring) <= most) return true;
      const began = performance.now();
      if (!this.standIn.fileAll()) awaitChange(ring.control, RingControl.Filed, filed, PATIENCE_MILLISECONDS);
      this.times.heldUp += performance.now() - began;
      if (Atomics.load(ring.control, RingControl.Filed) === filed) return false;
    }
  }

  private adapt(ids: number, elapsed: number): void {
    const { code, successors } = this.machine;
    const affordable = Math.ceil((ids * CHUNK_MILLISECONDS) / Math.max(elapsed, Number.EPSILON));
    this.chunkSize = Math.min(affordable, 2 * this.chunkSize, this.batch.receipt.deferred.length);
    if (this.times.heldUp > THIN_FROM_MILLISECONDS && code.words <= MAX_SIFTED_WORDS) {
      this.thinner ??= new Thinner(code.words, successors);
    }
    this.times.running += elapsed;
    if (this.times.running > REVIEW_MILLISECONDS) this.review();
  }

  private review(): void {
    const { running, heldUp } = this.times;
    const { milliseconds } = this.ring;
    this.isWorthwhile = Math.min(milliseconds[0], running - heldUp) >= MIN_BUSY_SHARE * running;
    this.times = { running: 0, heldUp: 0 };
    milliseconds[0] = 0;
  }
}
