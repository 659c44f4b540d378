import type { Move } from "../codegen/stepper-types";
import type { Expression } from "../ir/expression";
import type { Model } from "../ir/model";
import { mtypeName } from "./names";

/** A width has at most three digits, so that a format cannot ask for a huge string. */
const CONVERSION = /%([-0]*)(\d{0,3})([cdeiouxX%])/g;

/** What a move prints, if it is a `printf` or `printm`. */
export function printedText(model: Model, { transition: { action }, values, next }: Move): string | undefined {
  if (action.kind !== "print" || !next) return undefined;
  let used = 0;
  return action.format.replace(CONVERSION, (whole: string, flags: string, width: string, letter: string) => {
    if (letter === "%") return "%";
    if (used >= values.length) return whole;
    const text = convert(model, letter, values[used], action.values[used]);
    used++;
    return pad(text, flags, Number(width));
  });
}

function convert(model: Model, letter: string, value: number, source: Expression): string {
  switch (letter) {
    case "c":
      return String.fromCharCode(value & 0xff);
    case "e":
      return mtypeName(model, value, "reference" in source ? source.reference.variable.type.subtype : undefined);
    case "o":
      return (value >>> 0).toString(8);
    case "u":
      return String(value >>> 0);
    case "x":
      return (value >>> 0).toString(16);
    case "X":
      return (value >>> 0).toString(16).toUpperCase();
    default:
      return String(value);
  }
}

function pad(text: string, flags: string, width: number): string {
  if (flags.includes("-")) return text.padEnd(width);
  if (!flags.includes("0")) return text.padStart(width);
  return text.startsWith("-") ? `-${text.slice(1).padStart(width - 1, "0")}` : text.padStart(width, "0");
}
