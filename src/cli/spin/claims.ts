import { statementSpan } from "../../base/span";
import type { Model, Property } from "../../ir/model";
import type { Source } from "./source";

/** A never claim or an LTL formula, under the name that SPIN gives it. */
export interface Claim {
  readonly name: string;
  readonly property: Property;
}

/** In SPIN's order, in which never claims come before `ltl` blocks. One from the command line is first of all. */
export function claimsOf(model: Model, source: Source): Claim[] {
  const formulas = model.properties.filter(({ kind }) => kind === "ltl");
  const given = formulas.splice(formulas.length - source.ltl.length);
  const nevers = model.properties.filter(({ kind }) => kind === "never");
  const named = (property: Property, index: number): Claim => ({
    name: property.check.includes(":") && !given.includes(property) ? property.check.split(":")[1] : `never_${index}`,
    property,
  });
  const isGiven = ({ property }: Claim): boolean =>
    given.includes(property) ||
    (source.claimFile !== undefined && statementSpan(property.span).origin?.name === source.claimFile);
  return [...nevers, ...given, ...formulas].map(named).sort((a, b) => Number(isGiven(b)) - Number(isGiven(a)));
}

/** What SPIN says about the claims on reading a model. */
export function claimLines(claims: readonly Claim[], model: Model): string[] {
  const formulas = claims.flatMap(({ name, property }) =>
    property.kind === "ltl" && model.files.includes(statementSpan(property.span).file)
      ? [`ltl ${name}: ${property.text}`]
      : [],
  );
  if (claims.length < 2) return formulas;
  return [
    ...formulas,
    `  the model contains ${claims.length} never claims: ${claims.map(({ name }) => name).join(", ")}`,
    `  a run checks one of them: choose it with ./pan -N name or spin -run -ltl name (defaults to -N ${claims[0].name})`,
  ];
}
