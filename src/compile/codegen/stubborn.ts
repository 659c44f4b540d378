import { ALL_GROUPS } from "../../machine/stubborn-sets";
import { groupsOf } from "../../por/stubborn/groups";
import type { StubbornPlan } from "../../por/stubborn/plan";
import { type FlatTerm, partsOf } from "../../system/flat/terms";
import type { TransitionSystem } from "../../system/system";
import type { StateVariable } from "../../system/variable";
import type { CommandPrinter } from "./commands";
import { code, readCode } from "./fields";
import type { Printing } from "./terms";

/** Statements in one function: V8 does not optimise huge ones. */
const MAX_STATEMENTS = 256;

/** Prints what joins generated code to `StubbornSets`, which it knows as `sets`. */
export function printStubborn(
  printing: Printing,
  commands: CommandPrinter,
  system: TransitionSystem,
  plan: StubbornPlan,
): void {
  const { program, layout, specialiser } = printing;
  const { owners } = system.variables;
  const indices = new Map(plan.slots.map((slot, index) => [slot, index]));

  /** As `PackedCodec` decodes it. */
  function valueCode(variable: StateVariable, element: number): string {
    const field = layout.fields.get(variable);
    if (!field || element >= field.count) return "0";
    const { lengthIn, owner } = variable;
    let value = readCode(program, field, element);
    if (lengthIn) value = `(${valueCode(lengthIn, 0)} > ${element} ? ${value} : 0)`;
    if (!owner?.presence) return value;
    const { counter, holds } = owner.presence;
    const codes = layout.fields.get(counter)?.listed?.filter(holds) ?? [];
    if (codes.length === 0) return "0";
    const [first, last] = [Math.min(...codes), Math.max(...codes)];
    return `((t = ${valueCode(counter, 0)}) >= ${first} && t <= ${last} ? ${value} : 0)`;
  }

  const slotCode = (slot: number): string => valueCode(owners[slot], slot - owners[slot].firstSlot);
  const statements = plan.slots.map((slot, index) => `values[${index}] = ${slotCode(slot)};`);
  for (const { variable, count } of layout.fields.values()) {
    for (let slot = variable.firstSlot; slot < variable.firstSlot + count && variable.storage === "state"; slot++) {
      const assumed = plan.assumed(slot);
      if (assumed !== undefined) statements.push(`if (${slotCode(slot)} !== ${assumed}) return false;`);
    }
  }
  const parts = Array.from({ length: Math.ceil(statements.length / MAX_STATEMENTS) }, (_, part) => {
    const own = statements.slice(part * MAX_STATEMENTS, (part + 1) * MAX_STATEMENTS);
    return `${program.define(`decode${part}`, ["values"], () => `${own.join("\n")}\nreturn true;`)}(sets.values) && `;
  });
  const groups = groupsOf(system.next)
    .members.slice(0, plan.tables.groupCount)
    .map((group) => commands.functionOf(specialiser.command(group), "system"));
  const table = program.constant(`[${groups.join(", ")}]`);
  program.onLoad("const sets = runtime.stubbornSets;");
  for (const test of plan.tests) program.onLoad(`sets.tests.push(${testCode(test, indices)});`);
  program.define("takeStubborn", ["forGoals"], () => {
    return `if (!(${parts.join("")}true)) return ${ALL_GROUPS};
const count = forGoals ? sets.chooseForGoals() : sets.choose();
for (let at = 0; at < count; at++) ${table}[sets.chosen[at]]();
return count;`;
  });
}

/** A function of the decoded values. Each part is named, since parts are shared. */
function testCode(test: FlatTerm, indices: ReadonlyMap<number, number>): string {
  const name = (term: FlatTerm): string => {
    if (term.kind === "constant") return code(term.value);
    return term.kind === "slot" ? `values[${indices.get(term.slot)}]` : `p${term.id}`;
  };
  const lines = partsOf([test])
    .sort((one, other) => one.id - other.id)
    .flatMap((term) => {
      if (term.kind === "conditional")
        return `const ${name(term)} = ${name(term.condition)} ? ${name(term.whenTrue)} : ${name(term.whenFalse)};`;
      if (term.kind !== "binary") return [];
      const [left, right] = [name(term.left), name(term.right)];
      const value = term.operator === "*" ? `imul(${left}, ${right})` : `(${left} ${term.operator} ${right}) | 0`;
      return `const ${name(term)} = ${value};`;
    });
  return `(values) => {\n${lines.join("\n")}\nreturn ${name(test)};\n}`;
}
