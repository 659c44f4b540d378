import { CENSUS_CHECK } from "../../engines/check";
import { unsearched, type Verification } from "../../engines/result";
import type { Model } from "../../ir/model";
import type { VerifyOptions } from "../../verify/options";

export async function countMarkings(_model: Model, _options: VerifyOptions): Promise<Verification> {
  return { results: [unsearched(CENSUS_CHECK, "unsupported")], warnings: [] };
}
