import type { Generated } from "../../compile/codegen/generate";
import { fixedWords } from "../../machine/fixed-words";

/** What `CanonicalPrinter` defines, for use outside a search. */
export interface Canonicaliser {
  readonly Q: Int32Array;
  isInRegion(states: Int32Array, at: number): boolean;
  canonicalise(states: Int32Array, at: number): boolean;
  permute(states: Int32Array, at: number): void;
}

export function loadCanonicaliser(code: string): Canonicaliser {
  const runtime = { words: fixedWords, missValue() {} };
  return new Function("runtime", `"use strict";\n${code}\nreturn { Q, isInRegion, canonicalise, permute };`)(runtime);
}

/** The code of a machine whose successors are the representatives of another's. */
export function quotientOver({ layout, describe, print }: Generated, code: string): Generated {
  const wrap = (source: string): string => quotientSource(source, code, layout.words);
  return {
    layout,
    describe(room) {
      // Asking for the whole source prints all that was postponed, so it is left to whoever needs it.
      const plain = describe(room);
      const source = { get: () => wrap(plain.source), enumerable: true };
      return Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(plain), source }) as typeof plain;
    },
    print() {
      const { first, more } = print();
      return { first: wrap(first), more };
    },
  };
}

function quotientSource(source: string, code: string, words: number): string {
  const entryPoint = (name: string): string => `${name}(states, offset, first) {
const end = ${name}(states, offset, first);
for (let index = first; index < end; index++) canonicalise(successors, index * ${words});
return end;
}`;
  return `"use strict";
const machine = (function () {\n${source}\n})();
const { expand, expandFully } = machine, { successors } = runtime;
${code}
return { ...machine, real: { expand, expandFully },\n${entryPoint("expand")},\n${entryPoint("expandFully")} };
`;
}
