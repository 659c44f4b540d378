import type { Expression, ReceiveField, Reference, Variable } from "../../ir/expression";
import {
  type ChannelInstance,
  isRendezvous,
  type ProcessInstance,
  type ScopeInstance,
  scopeOf,
} from "../../ir/instance";
import {
  after,
  binary,
  checked,
  conditional,
  constant,
  failing,
  joined,
  ONE,
  read,
  switchTerm,
  type Term,
  unary,
  ZERO,
} from "../../system/term";
import type { StateVariable } from "../../system/variable";
import { badIndex, ENABLED_OF_ITSELF, NO_CHANNEL, RENDEZVOUS_POLLED, wrongArity } from "./faults";
import type { Instances, Place } from "./instances";
import type { ProcessTable } from "./process-table";

type Of<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

/** The value that a field of a message must have. */
export interface Match {
  readonly field: number;
  readonly value: Term;
}

/** As in SPIN, asking for a field that the messages lack is an error, unless they have only one: then it reads as 0. */
function lacks({ fields }: ChannelInstance, { field }: Match): boolean {
  return field >= fields.length && fields.length > 1;
}

/** A field that the messages lack agrees with anything, so that the statement goes on to fail. */
export function agrees(channel: ChannelInstance, match: Match, held: Term): Term {
  return lacks(channel, match) ? ONE : binary("==", held, match.value);
}

/** What expressions can ask about. */
export interface Environment {
  readonly instances: Instances;
  readonly table: ProcessTable;
  /** Whether the process with this pid has a step, if `timeout` is as given. */
  canMove(pid: number, timeout: boolean): Term;
}

/** Lowers expressions as one process evaluates them; with no process, as a property does. */
export class ExpressionLowering {
  private readonly instances: Instances;
  private readonly table: ProcessTable;

  constructor(
    private readonly environment: Environment,
    readonly process: ProcessInstance | undefined,
    private readonly timeout: Term,
  ) {
    this.instances = environment.instances;
    this.table = environment.table;
  }

  term(expression: Expression): Term {
    switch (expression.kind) {
      case "constant":
        return constant(expression.value);
      case "read":
        return this.read(
          this.scopeOf(expression.reference.variable),
          expression.reference.variable,
          this.element(expression.reference),
        );
      case "unary":
        return unary(expression.operator, this.term(expression.operand));
      case "binary":
        return binary(expression.operator, this.term(expression.left), this.term(expression.right));
      case "conditional":
        return conditional(
          this.term(expression.condition),
          this.term(expression.whenTrue),
          this.term(expression.whenFalse),
        );
      case "channelStatus":
        return this.ofChannel(expression.channel, (channel) => this.status(expression.query, channel));
      case "poll":
        return this.poll(expression);
      case "messageField": {
        const { message, field } = expression;
        return this.ofChannel(expression.channel, (channel) =>
          message < channel.declaration.capacity
            ? conditional(
                binary(">", this.lengthOf(channel), constant(message)),
                this.fieldOf(channel, field, constant(message)),
                ZERO,
              )
            : ZERO,
        );
      }
      case "system":
        return this.systemValue(expression);
      case "anyProcessAt": {
        const isThere = ({ process, location }: Place): Term =>
          constant(Number(process.type.locations[location][expression.mark]));
        const processes = this.table.sum((pid) => this.table.atPlace(pid, isThere));
        return binary("||", processes, this.table.atLocation(this.instances.monitor, isThere));
      }
      case "processQuery":
        return this.query(expression);
      case "remoteLabel":
        return this.remote(expression, ({ location }) => constant(Number(expression.locations.includes(location))));
      case "remoteRead": {
        const element = this.element(expression.reference);
        return after(
          element,
          this.remote(expression, ({ process }) => this.read(process, expression.reference.variable, element)),
        );
      }
    }
  }

  /** The row-major number of the element, with each index checked against its own bound. */
  element({ variable, indices }: Reference): Term {
    const segments = variable.path.filter(({ length }) => length !== undefined);
    return variable.dimensions.reduce((outer: Term, length, dimension) => {
      const index = checked(this.term(indices[dimension]), length, badIndex(segments[dimension].name, length));
      return binary("+", binary("*", outer, constant(length)), index);
    }, ZERO);
  }

  /** Undefined for a variable that is dropped, or that only ever names its own channels. */
  variableOf(variable: Variable): StateVariable | undefined {
    return this.instances.variableOf(this.scopeOf(variable).cells.get(variable));
  }

  matches(fields: readonly ReceiveField[]): Match[] {
    return fields.flatMap((entry, field) => (entry.kind === "match" ? [{ field, value: this.term(entry.value) }] : []));
  }

  lengthOf(channel: ChannelInstance): Term {
    const length = this.instances.variableOf(channel.length);
    return length ? read(length) : ZERO;
  }

  /** A field that the channel lacks reads as 0. */
  fieldOf(channel: ChannelInstance, field: number, message: Term): Term {
    const variable = this.instances.variableOf(channel.fields[field]);
    return variable ? read(variable, message) : ZERO;
  }

  isMatched(channel: ChannelInstance, matches: readonly Match[], message: Term): Term {
    return joined(
      "&&",
      matches.map((match) => agrees(channel, match, this.fieldOf(channel, match.field, message))),
    );
  }

  /** The place of the oldest message that passes the test, or the queue's length. */
  find(channel: ChannelInstance, test: (message: Term) => Term): Term {
    const { index } = this.instances.temporaries;
    return { kind: "find", index, count: this.lengthOf(channel), test: test(read(index)) };
  }

  private scopeOf(variable: Variable): ScopeInstance {
    return scopeOf(this.instances.bare, this.process, variable);
  }

  private read(scope: ScopeInstance, variable: Variable, element: Term): Term {
    const numbers = scope.fixedChannels.get(variable);
    if (numbers) {
      if (element.kind === "constant") return constant(numbers[element.value]);
      const isConsecutive = numbers.every((number, index) => number === numbers[0] + index);
      return isConsecutive
        ? binary("+", constant(numbers[0]), element)
        : switchTerm(element, (index) => constant(numbers[index] ?? 0));
    }
    const stored = this.instances.variableOf(scope.cells.get(variable));
    return stored ? read(stored, element) : after(element, ZERO);
  }

  private ofChannel(name: Expression, term: (channel: ChannelInstance) => Term): Term {
    const number = this.term(name);
    return this.table.byChannel(number, this.process, switchTerm, failing(NO_CHANNEL, number), term);
  }

  /** A rendezvous channel is empty, and never full. */
  private status(query: Of<"channelStatus">["query"], channel: ChannelInstance): Term {
    const length = this.lengthOf(channel);
    if (query === "len") return length;
    const limit = query.endsWith("full") ? channel.declaration.capacity || 1 : 0;
    return binary(query.startsWith("n") ? "!=" : "==", length, constant(limit));
  }

  private poll({ channel: name, fields, random }: Of<"poll">): Term {
    const matches = this.matches(fields);
    return this.ofChannel(name, (channel) => {
      if (isRendezvous(channel)) return failing(RENDEZVOUS_POLLED);
      const length = this.lengthOf(channel);
      const found = random
        ? binary(
            "<",
            this.find(channel, (message) => this.isMatched(channel, matches, message)),
            length,
          )
        : this.isMatched(channel, matches, ZERO);
      // All values are computed before any is compared, as in SPIN.
      const passes = binary(
        "&&",
        length,
        after(
          joined(
            "+",
            matches.map(({ value }) => value),
          ),
          found,
        ),
      );
      if (!matches.some((match) => lacks(channel, match))) return passes;
      return conditional(passes, failing(wrongArity(channel.fields.length, fields.length)), ZERO);
    });
  }

  private systemValue({ value }: Of<"system">): Term {
    switch (value) {
      case "pid":
        return constant(Math.max(0, this.process?.pid ?? 0));
      case "processCount":
        return this.table.processCount;
      case "last":
        return this.instances.last ? read(this.instances.last) : ZERO;
      case "acceptParity":
        return this.instances.acceptParity ? read(this.instances.acceptParity.bit) : ZERO;
      case "diverged":
        return read(this.instances.diverged);
      case "timeout":
        return this.timeout;
    }
  }

  private query({ query, pid: given }: Of<"processQuery">): Term {
    const { environment, table } = this;
    return table.withPid(this.term(given), (pid) => {
      if (query === "location") return table.atPlace(pid, ({ location }) => constant(location + 1));
      if (query === "priority") return priorityAt(environment, pid);
      if (pid === this.process?.pid) return failing(ENABLED_OF_ITSELF);
      const [late, early] = [environment.canMove(pid, true), environment.canMove(pid, false)];
      return late === early ? early : conditional(this.timeout, late, early);
    });
  }

  private remote({ processType, pid }: Of<"remoteLabel" | "remoteRead">, ask: (place: Place) => Term): Term {
    const { table } = this;
    if (!pid) return table.firstOfType(processType, ask);
    return table.withPid(this.term(pid), (candidate) =>
      table.atPlace(candidate, (place) => (place.process.processType === processType ? ask(place) : ZERO)),
    );
  }
}

/** 0 if the pid is free. */
export function priorityAt({ instances, table }: Environment, pid: number): Term {
  return table.atPlace(pid, ({ process }) => {
    const priority = instances.priorityOf(process);
    return priority ? read(priority) : ONE;
  });
}
