/**
 * Bounds on the input, set well above what written or generated models need. They keep the time, the memory and
 * the call stack of every later pass bounded too.
 */

/** Characters in the model and all that it includes, counting a file each time it is included. */
export const MAX_SOURCE_CHARACTERS = 50_000_000;
/** Tokens read from files plus tokens handled while expanding macros; and, separately, while expanding inlines. */
export const MAX_TOKENS = 1_500_000;
/** Characters in one token made by `#` or `##`. */
export const MAX_BUILT_TOKEN_LENGTH = 10_000;
export const MAX_INCLUDE_DEPTH = 64;
/** `#include` lines carried out, in all. */
export const MAX_INCLUDES = 10_000;
/** Brackets, blocks, `if`, `do`, prefix operators, inline calls and macro calls inside one another. */
export const MAX_NESTING = 256;
/** Height of the tree of one expression or formula. A run of one associative operator adds only its logarithm. */
export const MAX_EXPRESSION_DEPTH = 500;
/** Reading stops after this many errors. */
export const MAX_ERRORS = 20;
