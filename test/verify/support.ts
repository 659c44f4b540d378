import { loadModel } from "../../src/promela/load";
import type { VerifyOptions } from "../../src/verify/options";
import { verifyModel } from "../../src/verify/verify";

export function modelOf(text: string) {
  const loaded = loadModel({ path: "model.pml", text });
  if (loaded.kind === "refused") throw new Error(loaded.errors[0].message);
  return loaded.model;
}

export async function check(text: string, options: VerifyOptions = {}) {
  const sources: string[] = [];
  const verification = await verifyModel(modelOf(text), { ...options, onCode: (source) => sources.push(source) });
  const verdicts = Object.fromEntries(verification.results.map(({ check, verdict }) => [check, verdict.kind]));
  return { ...verification, verdicts, sources, first: verification.results[0] };
}
