import { entry } from "../../base/memo";
import { type Bounds, elementsWithin, type StateVariable } from "../../system/variable";
import { type Field, type Group, pack, unplacedField, writeRaw } from "./packing";

/** Where the variables lie in an array of 32-bit words: the stored ones, then the scratch and the temporary ones. */
export interface Layout {
  readonly words: number;
  /** Up to the end of the scratch variables. */
  readonly stepWords: number;
  readonly workWords: number;
  readonly fields: ReadonlyMap<StateVariable, Field>;
}

/** What belongs to no process, and then for each process its counter and its instances, which share their bits. */
function groupsOf(fields: readonly Field[]): Group[] {
  const common: Field[] = [];
  const processes = new Map<number, { own: Field[]; instances: Map<string, Field[]> }>();
  for (const field of fields) {
    const { owner } = field.variable;
    if (!owner) common.push(field);
    else {
      const { own, instances } = entry(processes, owner.process, () => ({ own: [], instances: new Map() }));
      (owner.instance === undefined ? own : entry(instances, owner.instance, () => [])).push(field);
    }
  }
  const ordered = [...processes].sort(([one], [other]) => one - other);
  return [[common], ...ordered.flatMap(([, { own, instances }]) => [[own], [...instances.values()]])];
}

function fieldsOf(bounds: Bounds, storage: StateVariable["storage"]): Field[] {
  const fields: Field[] = [];
  for (const [variable, domain] of bounds) {
    if (variable.storage === storage) fields.push(unplacedField(variable, domain, elementsWithin(bounds, variable)));
  }
  return fields;
}

export function wordsFor(bounds: Bounds): number {
  return Math.max(1, pack(groupsOf(fieldsOf(bounds, "state")), 0));
}

export function layOut(bounds: Bounds): Layout {
  const [stored, scratch, temporary] = (["state", "scratch", "temporary"] as const).map((storage) =>
    fieldsOf(bounds, storage),
  );
  const words = Math.max(1, pack(groupsOf(stored), 0));
  const stepWords = pack(groupsOf(scratch), words);
  const workWords = pack([[temporary]], stepWords);
  return {
    words,
    stepWords,
    workWords,
    fields: new Map([...stored, ...scratch, ...temporary].map((field) => [field.variable, field])),
  };
}

/** See `MachineCode`. */
export function valueStartsOf({ words, fields }: Layout): Int32Array {
  const starts = new Int32Array(words).fill(1);
  for (const field of fields.values()) {
    if (field.variable.storage !== "state") continue;
    for (let element = 0; element < field.count; element++) writeRaw(starts, field, element, 1);
  }
  return starts;
}
