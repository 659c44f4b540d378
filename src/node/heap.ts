/** How many bytes of new objects the JavaScript heap can take, with as many to spare for collecting and copying them. */
export function heapRoom(): number {
  // Importing it would slow every start.
  const v8: typeof import("node:v8") = require("node:v8");
  return v8.getHeapStatistics().total_available_size / 2;
}
