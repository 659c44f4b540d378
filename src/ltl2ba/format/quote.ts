/** A string literal on one line, as both HOA and DOT write it. */
export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/[\r\n]+/g, " ")}"`;
}
