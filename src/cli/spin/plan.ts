import { mapTransitions } from "../../ir/control-flow";
import type { Model, ProcessType, Property } from "../../ir/model";
import { type Refusal, refusal } from "../../trace/trail/format";
import { checkNames } from "../../verify/checks";
import type { Claim } from "./claims";
import { EMPTY_CHANNELS_CHECK, withEmptyChannelsCheck } from "./empty-channels";
import type { PanOptions } from "./pan-options";

/** The checks of Whorl that stand for one run of pan. */
export interface Plan {
  readonly kind: "plan";
  readonly model: Model;
  readonly checks: readonly string[];
  readonly claim?: Claim;
  readonly errorLimit: number;
  readonly warnings: readonly string[];
}

/** Nothing violates it, so its search visits every state. */
function exhaustion(model: Model): Property {
  const span = { file: model.files[0], start: 0, end: 0 };
  const formula = { kind: "always", operand: { kind: "true" } } as const;
  return { kind: "ltl", check: "all states", span, formula, atoms: [], text: "[] true" };
}

/** An `assert` still evaluates its condition, which can be a run-time error. */
function withoutAsserts(model: Model): Model {
  const disarm = (type: ProcessType): ProcessType =>
    mapTransitions(type, (step) =>
      step.action.kind === "assert" ? { ...step, action: { kind: "assign", value: step.action.condition } } : step,
    );
  return {
    ...model,
    processTypes: model.processTypes.map(disarm),
    properties: model.properties.map((one) => (one.kind === "never" ? { ...one, claim: disarm(one.claim) } : one)),
  };
}

function chosenClaim(claims: readonly Claim[], { claim: wanted }: PanOptions): Claim | Refusal | undefined {
  if (wanted === undefined || claims.length < 2) return claims.at(0);
  const claim = typeof wanted === "number" ? claims.at(wanted) : claims.find(({ name }) => name === wanted);
  const known = claims.map(({ name }) => name).join(", ");
  return claim ?? refusal(`cannot find claim '${wanted}'; the model has ${known}`);
}

/** A claim's cycles are searched whatever the options say: a liveness formula must not pass for want of `-a`. */
export function planSearch(written: Model, claims: readonly Claim[], options: PanOptions): Plan | Refusal {
  const { progress, acceptance, noClaim, noAssertions, noEndStates, emptyChannels } = options;
  const disarmed = noAssertions ? withoutAsserts(written) : written;
  const model = emptyChannels ? withEmptyChannelsCheck(disarmed) : disarmed;
  if (progress && acceptance) return refusal("-a and -l (or -DNP) exclude each other; use one in each run");
  const claim = noClaim || (progress && options.claim === undefined) ? undefined : chosenClaim(claims, options);
  if (claim && "reason" in claim) return claim;
  const hasAcceptLabels = checkNames(model).includes("acceptance");
  const errorLimit = options.errorLimit ?? (options.numberedTrails ? Infinity : 1);
  const checks = [
    "assertions",
    ...(noEndStates || claim || progress ? [] : ["deadlock", ...(emptyChannels ? [EMPTY_CHANNELS_CHECK] : [])]),
    ...(claim ? [claim.property.check] : []),
    ...(acceptance && hasAcceptLabels ? ["acceptance"] : []),
    ...(progress ? ["progress"] : []),
  ];
  const isNameIgnored = typeof options.claim === "string" && !noClaim && options.claim !== claim?.name;
  const warnings = [
    ...(isNameIgnored ? [`only one claim defined, -N ignored: the model has no claim '${options.claim}'`] : []),
    ...(hasAcceptLabels && !acceptance && !progress ? ["the accept labels of processes are checked only with -a"] : []),
    ...model.properties.flatMap(({ kind, check }) =>
      kind === "ctl" ? [`${check} is checked only by whorl verify`] : [],
    ),
  ];
  const plan = { kind: "plan", model, checks, claim, errorLimit, warnings } as const;
  if (errorLimit === 1) return plan;
  const everyState = exhaustion(model);
  const properties = [...model.properties, everyState];
  return { ...plan, model: { ...model, properties }, checks: [...checks, everyState.check] };
}
