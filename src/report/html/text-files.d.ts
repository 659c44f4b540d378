/** A file imported as its text. Vitest understands the suffix, and esbuild the import attribute that goes with it. */
declare module "*?raw" {
  const text: string;
  export default text;
}
