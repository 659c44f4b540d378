import type { Expression, ScalarType, Variable } from "../../ir/expression";
import type { MessageField } from "../../ir/model";
import type { Name } from "../syntax/ast";

export type DataType = { readonly kind: "scalar"; readonly scalar: ScalarType } | Structure;

export interface Structure {
  readonly kind: "structure";
  readonly name: string;
  readonly fields: readonly Member[];
  readonly size: Size;
}

/** What a declaration costs, known before anything is allocated for it. */
export interface Size {
  readonly variables: number;
  readonly values: number;
  readonly channels: number;
  /** Values that those channels can hold. */
  readonly slots: number;
  /** Structures within structures. */
  readonly depth: number;
}

/** A variable, parameter or field as declared. */
export interface Member {
  readonly name: Name;
  readonly type: DataType;
  readonly length?: number;
  readonly initial?:
    | { readonly kind: "values"; readonly values: readonly Expression[] }
    | { readonly kind: "channel"; readonly capacity: number; readonly fields: readonly MessageField[] };
}

/** A member and the flat variables that hold it. */
export type Storage = { readonly member: Member } & (
  | { readonly kind: "scalar"; readonly variable: Variable }
  | { readonly kind: "structure"; readonly fields: ReadonlyMap<string, Storage> }
);

export type ScalarStorage = Extract<Storage, { kind: "scalar" }>;

const SCALAR_BITS = { bit: 1, bool: 1, byte: 8, pid: 8, mtype: 8, chan: 8, short: 16, int: 32, unsigned: 31 } as const;

export function scalarType(name: ScalarType["name"]): ScalarType {
  return { name, bits: SCALAR_BITS[name], signed: name === "short" || name === "int" };
}

const SCALAR_SIZE: Size = { variables: 1, values: 1, channels: 0, slots: 0, depth: 0 };

export function typeSize(type: DataType): Size {
  return type.kind === "scalar" ? SCALAR_SIZE : type.size;
}

export function totalSize(members: readonly Member[]): Size {
  const total = { variables: 0, values: 0, channels: 0, slots: 0, depth: 0 };
  for (const { type, length = 1, initial } of members) {
    const element = typeSize(type);
    const channel = initial?.kind === "channel" ? initial : undefined;
    total.variables += element.variables;
    total.values += length * element.values;
    total.channels += length * (channel ? 1 : element.channels);
    total.slots += length * (channel ? channel.capacity * channel.fields.length : element.slots);
    total.depth = Math.max(total.depth, element.depth);
  }
  return total;
}

export function structure(name: string, fields: readonly Member[]): Structure {
  const size = totalSize(fields);
  return { kind: "structure", name, fields, size: { ...size, depth: size.depth + 1 } };
}

/** The flat variables of a storage, in declaration order. */
export function scalarsOf(storage: Storage): ScalarStorage[] {
  return storage.kind === "scalar" ? [storage] : [...storage.fields.values()].flatMap(scalarsOf);
}

export interface Cell {
  readonly storage: ScalarStorage;
  readonly indices: readonly number[];
}

/** Every scalar inside one element of `storage`, in the order of a flattened message. */
export function cellsOfElement(storage: Storage, indices: readonly number[] = []): Cell[] {
  if (storage.kind === "scalar") return [{ storage, indices }];
  return [...storage.fields.values()].flatMap((field) => cellsOf(field, indices));
}

/** The same for all elements, if `storage` is an array. */
export function cellsOf(storage: Storage, indices: readonly number[] = []): Cell[] {
  const { length } = storage.member;
  if (length === undefined) return cellsOfElement(storage, indices);
  return Array.from({ length }, (_, index) => cellsOfElement(storage, [...indices, index])).flat();
}

export function messageFields(type: DataType, position: number, member?: string): MessageField[] {
  if (type.kind === "scalar") return [{ type: type.scalar, position, member }];
  return type.fields.flatMap(({ name, type: fieldType, length }) => {
    const path = member ? `${member}.${name.text}` : name.text;
    if (length === undefined) return messageFields(fieldType, position, path);
    return Array.from({ length }, (_, index) => messageFields(fieldType, position, `${path}[${index}]`)).flat();
  });
}
