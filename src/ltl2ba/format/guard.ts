import type { Cube } from "../automaton";

export interface GuardSyntax {
  readonly true: string;
  readonly false: string;
  readonly and: string;
  readonly or: string;
  /** Must give text that `!` can precede. */
  readonly atom: (index: number) => string;
}

/** Every format binds "and" tighter than "or", so cubes need no brackets. */
export function formatGuard(guard: readonly Cube[], syntax: GuardSyntax): string {
  const formatCube = ({ positive, negative }: Cube): string =>
    [...positive, ...negative]
      .sort((a, b) => a - b)
      .map((index) => (negative.includes(index) ? "!" : "") + syntax.atom(index))
      .join(syntax.and) || syntax.true;
  return guard.map(formatCube).join(syntax.or) || syntax.false;
}

export const PROMELA_OPERATORS = { true: "true", false: "false", and: " && ", or: " || " } as const;
