/**
 * A depth-first stack that any thread can take up. It costs little more than a word a step however wide states are:
 * it is made of blocks, each a state followed by its frames, and the other states are found by replaying moves.
 * Frame 0 stands before the initial states.
 */
export interface Stack {
  readonly registers: Float64Array;
  frames: Int32Array;
}

export enum Register {
  /** The top frame. The stack has no work left when this is below `Floor`. */
  Depth,
  /** Lower frames are another stack's to finish, and are here only for the path. */
  Floor,
  /** Set for each turn: the frames that fit, the steps to take and the `Status` bits at which to stop. */
  Capacity,
  Steps,
  Goals,
  /** Marks of any kind that it has added, and those that are mark 0. */
  Entries,
  States,
  Transitions,
  MaxDepth,
  StatusSeen,
  /** 1 if a state was left out because the stack was full. */
  Truncated,
  Length = 16,
}

/** A frame is the number of successors tried, times `Tried`, with these flags. */
export enum Frame {
  Fully = 1,
  Exhausted = 2,
  Tried = 4,
}

export function triedIn(frame: number): number {
  return frame >> 2;
}

export const MAX_FRAMES = 2 ** 30 - 1;

export enum Block {
  Bits = 6,
  Frames = 1 << Bits,
  /** The states that a driver keeps at hand. */
  Window = 2 * Frames,
}

/** The words that a stack of this many frames takes. */
export function stackWords(frames: number, words: number): number {
  return Math.ceil(frames / Block.Frames) * (words + Block.Frames);
}

export function framesIn(stackLength: number, words: number): number {
  return Math.floor(stackLength / (words + Block.Frames)) * Block.Frames;
}
