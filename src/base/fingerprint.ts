/** A short name for a piece of plain data. */
export async function fingerprint(data: unknown): Promise<string> {
  // Compiling the WebAssembly is a cost that only those who need a fingerprint should pay.
  const { default: xxhash } = await import("xxhash-wasm");
  const { h64ToString } = await xxhash();
  return `xxh64:${h64ToString(JSON.stringify(data))}`;
}
