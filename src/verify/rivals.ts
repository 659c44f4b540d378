import type { Engine } from "../engines/engine";
import { smtEngine } from "../engines/smt/engine";
import { symbolicEngine } from "../engines/symbolic/engine";

/** The engines besides the explicit one. `auto` starts them when its search proves large. */
export const RIVALS: readonly Engine[] = [symbolicEngine, smtEngine];
