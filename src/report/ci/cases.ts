/** A report as CI systems see it: a list of named things that passed or failed. */

import type { Diagnostic } from "../../base/diagnostic";
import type { Position } from "../../base/span";
import { resultName } from "../../engines/result";
import type { Report, Result } from "../report";
import { traceLines } from "../text/trace-view";
import { remarks } from "../words";

export interface Case {
  readonly model: string;
  /** The check, or "input" for an error. */
  readonly name: string;
  /** The options that tell this run of the model from others. */
  readonly variant: string;
  readonly status: "passed" | "violated" | "not-violated" | "inconclusive" | "bad-input";
  readonly message: string;
  /** Its line is 0 if only the file is known. */
  readonly place: Position;
  readonly result?: Result;
}

export interface Expected {
  readonly variant: string;
  readonly comment: Position;
  readonly isViolationExpected: boolean;
}

const PLAIN_TERMINAL = { columns: 120, color: false };

export function caseOfError(error: Diagnostic): Case {
  return {
    model: error.model ?? error.file,
    name: "input",
    variant: "",
    status: "bad-input",
    message: error.message,
    place: error,
  };
}

export function caseOfResult(result: Result, expected?: Expected): Case {
  const { model, check } = result;
  const place = expected?.comment ?? { file: model, line: 0, column: 0 };
  const subject = { model, name: resultName(result), variant: expected?.variant ?? "", place, result };
  if (result.verdict === "inconclusive") {
    return { ...subject, status: "inconclusive", message: `${check} is inconclusive: ${remarks(result).join(". ")}` };
  }
  if ((result.verdict === "violated") === (expected?.isViolationExpected ?? false)) {
    return { ...subject, status: "passed", message: "" };
  }
  if (result.verdict === "holds") {
    return { ...subject, status: "not-violated", message: `${check} should be violated, but it holds` };
  }
  const { explanation, steps } = result.trace;
  const last = explanation.waiting.find(({ status }) => status === "blocked") ?? steps.at(-1);
  return {
    ...subject,
    status: "violated",
    message: `${check} is violated. ${explanation.summary}`,
    place: explanation.at ?? (last ? { file: last.file, line: last.line, column: 1 } : place),
  };
}

export function casesOf({ results, errors }: Report): Case[] {
  return [...results.map((result) => caseOfResult(result)), ...errors.map(caseOfError)];
}

export function titleOf({ name, variant }: Case): string {
  return variant === "" ? name : `${name} (${variant})`;
}

/** The counterexample as a terminal shows it, or else the message. */
export function detailsOf({ result, message, place }: Case): string[] {
  if (result?.verdict === "violated") return [...traceLines(result.trace, "chart", PLAIN_TERMINAL)];
  return [place.line > 0 ? `${place.file}:${place.line}:${place.column}: ${message}` : message];
}
