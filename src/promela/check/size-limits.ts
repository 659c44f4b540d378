/** Array elements, structure fields and channel slots, counted over all declarations of a model. */
export const MAX_STATE_VALUES = 1_000_000;
/** Each field of a structure variable counts as one variable; an array counts once. */
export const MAX_VARIABLES = 100_000;
export const MAX_CHANNEL_CAPACITY = 65_535;
/** Values in one message or one parameter list, with structures flattened. */
export const MAX_MESSAGE_VALUES = 4096;
/** The same, summed over every send, receive and run in the model. */
export const MAX_PASSED_VALUES = 500_000;
export const MAX_STRUCTURE_DEPTH = 32;
export const MAX_MTYPE_NAMES = 255;
export const MAX_UNSIGNED_BITS = 31;
