import type { Expression } from "../ir/expression";
import type { Action, Model } from "../ir/model";
import { mtypeName } from "./names";

type Print = Extract<Action, { kind: "print" }>;
type Piece = string | ((values: readonly number[]) => string);

/** A width has at most three digits, so that a format cannot ask for a huge string. */
const CONVERSION = /(%[-0]*\d{0,3}[cdeiouxX%])/;

const piecesByPrint = new WeakMap<Print, readonly Piece[]>();

/** What an action prints with these values, if it is a `printf` or `printm`. */
export function printedText(model: Model, action: Action, values: readonly number[]): string | undefined {
  if (action.kind !== "print") return undefined;
  let text = "";
  for (const piece of piecesByPrint.get(action) ?? parseFormat(model, action)) {
    text += typeof piece === "string" ? piece : piece(values);
  }
  return text;
}

function parseFormat(model: Model, print: Print): readonly Piece[] {
  let used = 0;
  const pieces = print.format.split(CONVERSION).map((piece, place): Piece => {
    if (place % 2 === 0) return piece;
    const [, flags, width, letter] = /^%([-0]*)(\d*)(.)$/.exec(piece) ?? [];
    if (letter === "%") return letter;
    const at = used++;
    if (at >= print.values.length) return piece;
    const converted = (values: readonly number[]): string => convert(model, letter, values[at], print.values[at]);
    return width === "" ? converted : (values) => pad(converted(values), flags, Number(width));
  });
  piecesByPrint.set(print, pieces);
  return pieces;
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
