import { entry } from "../base/memo";
import type { Instances } from "../compile/lower/instances";
import type { Choice } from "../compile/stepper/types";
import { applyBinary } from "../ir/arithmetic";
import type { Expression } from "../ir/expression";
import type { ProcessInstance } from "../ir/instance";
import { actionExpressions, operands } from "../ir/traverse";
import { type Command, END, step, take, when } from "../system/command";
import type { TransitionSystem } from "../system/system";
import { binary, constant, equals, joined, read, switchTerm, type Term } from "../system/term";
import type { Box } from "./action";
import { settledSteps } from "./guess/population";

/*
 * Promela removes a finished process only if it is the youngest, which no permutation respects. So, once all processes
 * have been started, those from some pid on are *held*: they stay at their closing braces until all have finished, and
 * then go in one step. A state of this system stands for the real ones in which some of the finished processes above
 * the lowest held one are already gone. If nothing can tell whether they are, the real system differs only by finitely
 * many invisible steps that disable nothing, so the two are stuttering bisimilar and stop in the same places.
 */

const isCount = (part: Expression): boolean => part.kind === "system" && part.value === "processCount";

/** Whether holding the processes from the `lowest` pid on can be noticed only by counting steps. */
export function mayHold(
  { model }: Instances,
  processes: readonly ProcessInstance[],
  lowest: number,
  observed: readonly Expression[],
): boolean {
  const held = processes.slice(lowest);
  const isHeld = (processType: number): boolean => held.some((process) => process.processType === processType);
  function isBlind(part: Expression): boolean {
    switch (part.kind) {
      case "system":
        return part.value === "pid" || part.value === "timeout";
      case "processQuery":
        return false;
      case "remoteRead":
        return !isHeld(part.processType) && operands(part).every(isBlind);
      case "remoteLabel": {
        // Only older processes decide which is the first of a type, and those are removed later.
        const seesEnd = isHeld(part.processType) && part.locations.includes(model.processTypes[part.processType].final);
        return !seesEnd && operands(part).every(isBlind);
      }
      case "binary": {
        const { operator, left, right } = part;
        if (![left, right].some(isCount)) return isBlind(left) && isBlind(right);
        const given = (side: Expression, count: number): number =>
          side.kind === "constant" ? side.value : isCount(side) ? count : Number.NaN;
        const isClosed = !Number.isNaN(given(left, 0) + given(right, 0));
        return (
          isClosed &&
          new Set(held.map(({ pid }) => applyBinary(operator, given(left, pid + 1), given(right, pid + 1)))).size === 1
        );
      }
      default:
        return operands(part).every(isBlind);
    }
  }
  const readsTimeout = (part: Expression): boolean =>
    (part.kind === "system" && part.value === "timeout") || operands(part).some(readsTimeout);
  const endsPlainly = ({ type: { provided, locations, final }, channels }: ProcessInstance): boolean =>
    !provided && channels.length === 0 && !locations[final].accept && !locations[final].progress;
  // What a process does before the last has been started is the same in both systems.
  const evaluated = [...new Set(processes.map(({ type }) => type))].flatMap((type) => [
    ...settledSteps(type).flatMap(([, { action }]) => actionExpressions(action)),
    ...(type.provided ? [type.provided] : []),
  ]);
  return (
    !model.usesPriorities &&
    held.every(endsPlainly) &&
    !observed.some(readsTimeout) &&
    [...observed, ...evaluated].every(isBlind)
  );
}

/** Holds some processes, in the states of one box. */
export class Hold {
  constructor(
    private readonly instances: Instances,
    readonly held: readonly ProcessInstance[],
    private readonly box: Box,
  ) {}

  /** Any of the held processes can take the step that removes them all, which goes by the name of the last exit. */
  applyTo(system: TransitionSystem): TransitionSystem {
    const { instances, held } = this;
    const isFinished = (process: ProcessInstance): Term =>
      equals(read(instances.counterOf(process)), this.endOf(process));
    const variables = held.flatMap((process) => [instances.counterOf(process), ...instances.variablesOf(process)]);
    const removal = when(
      joined("&&", held.map(isFinished)),
      step(exitOf(held[0]), take([{ kind: "clear", variables }], END)),
    );
    const isInBox = joined(
      "&&",
      [...this.box].map(([slot, values]) => this.among(slot, values)),
    );
    const holding = (command: Command): Command => {
      if (command.kind === "choice" || command.kind === "first") {
        const options = (): Command[] => command.options().map((option) => entry(made, option, () => holding(option)));
        return { kind: command.kind, options };
      }
      const process = held.find(({ pid }) => command.kind === "turn" && pid === command.process);
      if (!process || command.kind !== "turn") return command;
      return { ...command, next: when(binary("&&", isFinished(process), isInBox), removal, command.next) };
    };
    const made = new Map<Command, Command>();
    return { ...system, next: holding(system.next) };
  }

  /** The real exits that can be made in a state, in order, short of the last. */
  exitsIn(valueAt: (slot: number) => number): Choice[] {
    if (![...this.box].every(([slot, values]) => values.includes(valueAt(slot)))) return [];
    const isRunning = (process: ProcessInstance): boolean =>
      valueAt(this.instances.counterOf(process).firstSlot) !== this.endOf(process);
    return this.held
      .slice(Math.max(1, this.held.findLastIndex(isRunning) + 1))
      .reverse()
      .map(exitOf);
  }

  private endOf(process: ProcessInstance): number {
    return this.instances.codeOf(process, process.type.final);
  }

  private among(slot: number, values: readonly number[]): Term {
    const variable = this.instances.variables.owners[slot];
    const value = read(variable, constant(slot - variable.firstSlot));
    return values.length === 1
      ? equals(value, values[0])
      : switchTerm(value, (one) => constant(Number(values.includes(one))));
  }
}

function exitOf({ pid, type }: ProcessInstance): Choice {
  return { pid, transition: type.locations[type.final].levels.flat()[0].id };
}
