let copies = 0;

/**
 * A private copy of a function that makes closures, to be called once. V8 then treats what they capture as
 * constants. Otherwise every loop checks each typed array's shape, address and length again on every turn, which
 * leaves the processor room to wait for only a third as many cache misses at a time.
 *
 * The factory must use nothing but its parameters and JavaScript's globals. V8 sees an array as a constant inside a
 * loop only if it was put into a local variable before the loop.
 */
export function specialise<Factory extends (...parameters: never[]) => unknown>(factory: Factory): Factory {
  // The comment keeps V8 from reusing an earlier copy.
  return new Function(`"use strict"; return ${factory} // ${copies++}`)();
}
