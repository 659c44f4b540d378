import { FAIRNESS_KINDS } from "../../library/options";
import type { Fairness } from "../../machine/search";
import type { Source } from "../services";

/** A model with all that its verdicts depend on. */
export interface Draft {
  readonly name: string;
  readonly text: string;
  /** As typed: `N=3 FIX`. */
  readonly defines: string;
  readonly fairness: Fairness;
}

/** For a file or a link. A browser stores about this much for a page. */
export const MAX_BYTES = 5 * 2 ** 20;
export const TOO_LARGE = `it is larger than ${MAX_BYTES / 2 ** 20} MB`;
const MAX_NAME_LENGTH = 80;
const LINK_PREFIX = "#model=";

export function sourceOf({ name, text, defines }: Draft): Source {
  const words = defines.match(/(?:\([^)]*\)|[^\s,])+/g) ?? [];
  return { path: name, text, defines: words.map((word) => word.replace(/^-D/, "")).filter(Boolean) };
}

/** From storage, a file or a link, where anything may be. Only these four texts are taken. */
export function draftFrom(data: unknown): Draft | undefined {
  const { name, text, defines, fairness }: Record<string, unknown> = { ...(data as object) };
  if (typeof text !== "string") return undefined;
  const plainName = typeof name === "string" ? name.replace(/^-+|[\p{C}/\\]/gu, "").slice(0, MAX_NAME_LENGTH) : "";
  return {
    name: plainName || "model.pml",
    text: text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"),
    defines: typeof defines === "string" ? defines.replace(/[\r\n]/g, " ") : "",
    fairness: FAIRNESS_KINDS.find((kind) => kind === fairness) ?? "none",
  };
}

/** The model is in the part of the address that a browser never sends. */
export async function linkTo(draft: Draft): Promise<string> {
  const packed = new Blob([JSON.stringify(draft)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return (
    location.href.split("#")[0] + LINK_PREFIX + base64.replace(/[+/=]/g, (sign) => ({ "+": "-", "/": "_" })[sign] ?? "")
  );
}

export function holdsModel(hash: string): boolean {
  return hash.startsWith(LINK_PREFIX);
}

/** A text says why there is no model. */
export async function draftInLink(hash: string): Promise<Draft | string> {
  const damaged = "it is damaged or cut short";
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const binary = atob(hash.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
    const unpacked = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return draftFrom(await new Response(unpacked).json()) ?? damaged;
  } catch {
    return size > MAX_BYTES ? TOO_LARGE : damaged;
  }
}

/** UTF-8, unless a byte-order mark says UTF-16. */
export async function draftInFile(file: File): Promise<Draft | string> {
  if (file.size > MAX_BYTES) return TOO_LARGE;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return draftFrom({ name: file.name, text: new TextDecoder(encoding).decode(bytes) }) ?? "it holds no text";
}
