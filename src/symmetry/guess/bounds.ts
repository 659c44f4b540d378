import { entry } from "../../base/memo";
import { tightest } from "../../compile/bounds/domains";
import { admits, type Domain, fullDomain, listedDomain } from "../../ir/intervals";
import type { Bounds, StateVariable } from "../../system/variable";
import type { Action, Family } from "../action";
import { Partition } from "../partition";

/** The least domain that has the others, and that has all of a naming's values if it has one. */
function common(
  variables: readonly StateVariable[],
  domains: readonly Domain[],
  families: ReadonlySet<Family>,
): Domain {
  const [{ type }] = variables;
  const rows = [...families].flatMap(({ namings }) => namings.map((naming) => [...naming.values()]));
  const has = (domain: Domain, value: number): boolean => admits(domain, type, value);
  const touched = (domain: Domain): number[] => rows.filter((row) => row.some((value) => has(domain, value))).flat();
  const values = domains.flatMap((domain) => [...(domain.only ?? [domain.low, domain.high]), ...touched(domain)]);
  if (domains.every(({ only }) => only)) return listedDomain(values);
  const size = ({ low, high }: Domain): number => high - low;
  const covers = (outer: Domain): boolean =>
    !outer.only &&
    [...values, ...touched(outer)].every((value) => has(outer, value)) &&
    domains.every(
      (inner) => has({ low: outer.low, high: outer.high - size(inner) }, inner.low) && size(inner) <= size(outer),
    );
  const hull = tightest(values, type);
  return [...domains, hull, tightest([...values, ...touched(hull)], type)].find(covers) ?? fullDomain(type);
}

/** Widens bounds until they treat all agents alike, as they must if any state's image is to lie within them. */
export function evenBounds(bounds: Bounds, { cells }: Action): Bounds {
  const relatives = new Partition<StateVariable | Family>();
  const own = cells.filter(({ variable }) => variable.role !== "control");
  for (const { variable, family } of own) relatives.join(variable, family);
  const classes = new Map<StateVariable | Family, { variables: Set<StateVariable>; families: Set<Family> }>();
  for (const { variable, family } of own) {
    const { variables, families } = entry(classes, relatives.find(variable), () => ({
      variables: new Set(),
      families: new Set(),
    }));
    variables.add(variable);
    families.add(family);
  }
  const even = new Map(bounds);
  for (const { variables, families } of classes.values()) {
    const domains = [...variables].map((variable) => bounds.get(variable) ?? { low: 0, high: 0 });
    const domain = common([...variables], domains, families);
    for (const variable of variables) even.set(variable, domain);
  }
  return even;
}
