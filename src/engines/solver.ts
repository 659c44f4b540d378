/** The SMT solver Z3, called synchronously. Only a thread that can be ended from outside may load it. */

import type { Z3_ast, Z3_context, Z3_solver, Z3LowLevel } from "z3-solver";
import { checkpoint, Interrupted } from "../base/limits";

export type Formula = Z3_ast;

/**
 * A computation that can be put aside between two slices of solving. It yields the work of each slice, in Z3's
 * resource units, of which a few million take a second.
 */
export type Task<Result> = Generator<number, Result, void>;

export function complete<Result>(task: Task<Result>): Result {
  for (;;) {
    const { done, value } = task.next();
    if (done) return value;
  }
}

/** The solver's code, once it is compiled. Claim it with `Supervisor.progress` before loading. */
export const SOLVER_BYTES = 100 * 2 ** 20;
/** Z3's heap is 2 GB, and it aborts if that is full. */
const MOST_HEAP_MEGABYTES = 1500;
/** A thread can be suspended only between slices, so they last a tenth of a second or so at first. */
const FIRST_SLICE = 300_000;
/** What a call costs beyond the units that Z3 counts. */
const WORK_OF_A_CALL = 4000;
/** A unit of the core solver takes about as long as so many of the SAT solver. */
const WEIGHT_OF_CORE_UNITS = 3;

/** Makes formulas, through `api` and `context`, and solvers for them. Formulas last until it is disposed of. */
export class Z3 {
  readonly module: Z3LowLevel;
  readonly api: Z3LowLevel["Z3"];
  readonly context: Z3_context;

  /** Supervisors do not name the module's type, so that the library's declarations need no optional package. */
  constructor(module: object, maxBytes: number) {
    this.module = module as Z3LowLevel;
    this.api = this.module.Z3;
    const megabytes = Math.floor((maxBytes - SOLVER_BYTES) / 2 ** 20);
    this.api.global_param_set("memory_max_size", `${Math.max(1, Math.min(megabytes, MOST_HEAP_MEGABYTES))}`);
    this.context = this.checked(this.api.mk_context(this.api.mk_config()));
  }

  get bytes(): number {
    return SOLVER_BYTES + Number(this.api.get_estimated_alloc_size());
  }

  dispose(): void {
    this.api.del_context(this.context);
  }

  /** Z3 gives a null pointer for what it cannot make. */
  checked<Pointer>(pointer: Pointer): Pointer {
    if (!pointer) this.fail(this.api.get_error_msg(this.context, this.api.get_error_code(this.context)));
    return pointer;
  }

  /** Throws if the latest call went wrong. */
  expectSuccess(): void {
    this.checked(this.api.get_error_code(this.context) === 0);
  }

  fail(reason: string): never {
    throw /memory/.test(reason) ? new Interrupted("memory-limit") : new Error(`the solver failed: ${reason}`);
  }

  /**
   * For a logic of SMT-LIB, such as "QF_LIA", or Z3's own "QF_FD", which turns bit-vectors into clauses. Without
   * one it is Z3's core solver, which is the quickest to make.
   */
  solver(logic?: string): Solver {
    const { api, context } = this;
    if (!logic) return new Solver(this, api.mk_simple_solver(context), WEIGHT_OF_CORE_UNITS);
    return new Solver(this, api.mk_solver_for_logic(context, api.mk_string_symbol(context, logic)));
  }
}

/** Assertions, and questions about them. It must be disposed of. */
export class Solver {
  constructor(
    private readonly z3: Z3,
    private readonly handle: Z3_solver,
    private readonly weight = 1,
  ) {
    z3.api.solver_inc_ref(z3.context, z3.checked(handle));
  }

  assert(formula: Formula): void {
    this.z3.api.solver_assert(this.z3.context, this.handle, formula);
    this.z3.expectSuccess();
  }

  /** Whether the assertions and the assumptions can all be true. Undefined only if that takes more than `patience`. */
  *isSatisfiable(assumptions: readonly Formula[] = [], patience = Infinity): Task<boolean | undefined> {
    for (let slice = FIRST_SLICE, spent = 0; spent < patience; spent += slice, slice *= 1.5) {
      const before = this.work();
      const answer = this.check(assumptions, slice / this.weight);
      yield WORK_OF_A_CALL + this.weight * ((this.work() - before) >>> 0);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }

  /** After "satisfiable": the values of numbers or bit-vectors, the latter without sign. True is 1. */
  values(terms: readonly Formula[]): number[] {
    const { api, context } = this.z3;
    const model = this.z3.checked(api.solver_get_model(context, this.handle));
    api.model_inc_ref(context, model);
    const values = terms.map((term) => {
      const value = this.z3.checked(api.model_eval(context, model, term, true)) as Formula;
      const truth = api.get_bool_value(context, value);
      return truth === 0 ? Number(api.get_numeral_string(context, value)) : Number(truth > 0);
    });
    api.model_dec_ref(context, model);
    return values;
  }

  /** After "unsatisfiable": assumptions that are enough for that. */
  core(): Set<Formula> {
    const { api, context } = this.z3;
    const core = this.z3.checked(api.solver_get_unsat_core(context, this.handle));
    api.ast_vector_inc_ref(context, core);
    const length = api.ast_vector_size(context, core);
    const formulas = new Set(Array.from({ length }, (_, index) => api.ast_vector_get(context, core, index)));
    api.ast_vector_dec_ref(context, core);
    return formulas;
  }

  dispose(): void {
    this.z3.api.solver_dec_ref(this.z3.context, this.handle);
  }

  /** Undefined if the work was not enough. The package's own `solver_check` starts a thread for each call. */
  private check(assumptions: readonly Formula[], work: number): boolean | undefined {
    const { api, context, module } = this.z3;
    checkpoint(1000);
    api.update_param_value(context, "rlimit", `${Math.min(Math.round(work), 2 ** 31)}`);
    const pointers = new Uint8Array(Uint32Array.from(assumptions as unknown as number[]).buffer);
    const types = ["number", "number", "number", "array"];
    const values = [context, this.handle, assumptions.length, pointers];
    const answer: number = module.em.ccall("Z3_solver_check_assumptions", "number", types, values);
    if (answer !== 0) return answer > 0;
    const reason = api.solver_get_reason_unknown(context, this.handle);
    return /memory/.test(reason) ? this.z3.fail(reason) : undefined;
  }

  /** Counted for all solvers together, modulo 2^32. */
  private work(): number {
    const { api, context } = this.z3;
    const statistics = api.solver_get_statistics(context, this.handle);
    api.stats_inc_ref(context, statistics);
    let at = api.stats_size(context, statistics) - 1;
    while (at >= 0 && api.stats_get_key(context, statistics, at) !== "rlimit count") at--;
    const isWhole = at >= 0 && api.stats_is_uint(context, statistics, at);
    const work =
      at < 0 ? 0 : (isWhole ? api.stats_get_uint_value : api.stats_get_double_value)(context, statistics, at);
    api.stats_dec_ref(context, statistics);
    return work;
  }
}
