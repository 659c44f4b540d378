/** Below this a number has all of its digits right, and is short enough to read. */
const MOST_IN_FULL = 1e15;

/** Such as 1,234,567 or 6.69e28. */
export function grouped(count: number): string {
  if (count >= MOST_IN_FULL) return count.toExponential(2).replace("+", "");
  // `toLocaleString` would load the locale data, which takes longer than a small search.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
