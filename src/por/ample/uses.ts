import { entry } from "../../base/memo";
import type { Values } from "../../ir/intervals";
import { type Access, conflictKey } from "./access";
import { overlap } from "./comparisons";
import type { Effects } from "./effects";

/** Past this many, a process's further accesses to one space are lumped together. */
const MAX_DISTINCT_USES = 64;
/** More elements than this are not looked at one by one. */
const MAX_LISTED_ELEMENTS = 32;

/** Like accesses of one process to one space. */
export interface Use {
  readonly access: Access;
  readonly atBirthOrExit: boolean;
  readonly places: number[];
}

export type Conflict = (other: Access) => boolean;

/** From where a process can come to a conflicting access. */
export interface Threat {
  readonly locations: readonly number[];
  readonly isFromBirth: boolean;
}

/** A process with a conflicting access: by its steps as it lives, or by those, its creation or its removal. */
export interface Rival {
  readonly effects: Effects;
  readonly alive: (() => Threat) | undefined;
  readonly orUnborn: (() => Threat) | undefined;
}

export function listOf({ min, max, only }: Values): readonly number[] | undefined {
  if ((only?.length ?? max - min + 1) > MAX_LISTED_ELEMENTS) return undefined;
  return only ?? Array.from({ length: max - min + 1 }, (_, offset) => min + offset);
}

export function addUse(uses: Map<string, Use>, access: Access, place: number, atBirthOrExit = false): Use {
  const { space, write, when } = access;
  const keyFor = (one: Access): string => `${conflictKey(one)} ${atBirthOrExit}`;
  const isLumped = uses.size >= MAX_DISTINCT_USES && !uses.has(keyFor(access));
  const kept = isLumped ? { space, write, when, elements: { min: 0, max: Number.POSITIVE_INFINITY } } : access;
  const use = entry(uses, keyFor(kept), (): Use => ({ access: kept, atBirthOrExit, places: [] }));
  use.places.push(place);
  return use;
}

/** All processes' uses of one space, by element, so that a question about one channel meets only its users. */
export class SpaceUses {
  /** By the key of an access. */
  readonly rivals = new Map<string, readonly Rival[]>();
  private readonly byProcess = new Map<Effects, Map<string, Use>>();
  private readonly users = new Map<Use, Effects>();
  private readonly byElement = new Map<number, Use[]>();
  private readonly unlisted: Use[] = [];

  add(effects: Effects, access: Access, place: number, atBirthOrExit: boolean): void {
    const own = entry(this.byProcess, effects, () => new Map<string, Use>());
    const use = addUse(own, access, place, atBirthOrExit);
    if (this.users.has(use)) return;
    this.users.set(use, effects);
    const elements = listOf(use.access.elements);
    if (!elements) this.unlisted.push(use);
    for (const element of elements ?? []) entry(this.byElement, element, () => []).push(use);
  }

  /** The conflicting uses of any of the elements, by process in the order of pids. */
  overlapping(elements: Values, conflict: Conflict): [Effects, Use[]][] {
    const listed = listOf(elements)?.flatMap((element) => this.byElement.get(element) ?? []);
    const found = new Map<Effects, Use[]>();
    for (const use of listed ? new Set([...listed, ...this.unlisted]) : this.users.keys()) {
      if (overlap(elements, use.access.elements) && conflict(use.access))
        entry(found, this.users.get(use) as Effects, () => []).push(use);
    }
    return [...found].sort(([one], [other]) => one.process.pid - other.process.pid);
  }
}
