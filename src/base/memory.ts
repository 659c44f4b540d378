/** Where every array that is large, or that threads share, comes from. */
export interface Memory {
  /** Zeroed bytes, which cost no physical memory until they are written. Throws a `RangeError` if it is refused. */
  allocate(bytes: number): ArrayBufferLike;
  /** How much more address space may be taken without starving the JavaScript heap. */
  addressSpace(): number;
}

/** Shared where the platform has shared memory. A page without it has no threads either. */
export const DEFAULT_MEMORY: Memory = {
  allocate: (bytes) =>
    typeof SharedArrayBuffer === "undefined" ? new ArrayBuffer(bytes) : new SharedArrayBuffer(bytes),
  addressSpace: () => Number.POSITIVE_INFINITY,
};
