/**
 * Bounds on the input, set well above what written or generated models need. They keep the time, the memory and
 * the call stack of every later pass bounded too.
 */

/** Characters in the model and all that it includes, counting a file each time it is included. */
export const MAX_SOURCE_CHARACTERS = 30_000_000;
/** Tokens written in those files. */
export const MAX_SOURCE_TOKENS = 3_000_000;
/** Tokens handled while expanding macros and including a file again; and, separately, while expanding inlines. */
export const MAX_EXPANDED_TOKENS = 1_500_000;
/** Characters in one token made by `#` or `##`. */
export const MAX_BUILT_TOKEN_LENGTH = 10_000;
export const MAX_INCLUDE_DEPTH = 64;
/** `#include` lines carried out, in all. */
export const MAX_INCLUDES = 10_000;
/** Braces, `if`, `do`, indices and calls inside one another. A round bracket that only groups counts half. */
export const MAX_BLOCK_NESTING = 128;
/** Round brackets inside one another; and, separately, macro calls. */
export const MAX_NESTING = 256;
/** Operators each applied to the result of the next. A run of one associative operator adds only its logarithm. */
export const MAX_EXPRESSION_DEPTH = 500;
/** Points in all bodies together: statements, and where choices open and close, with `for` and `select` written out. */
export const MAX_CONTROL_POINTS = 1_000_000;
/** Operators and operands made by writing out quantifiers. Those in a formula are written out twice. */
export const MAX_QUANTIFIED_PARTS = 2_000_000;
