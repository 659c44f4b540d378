/** The stand-ins for SPIN's verifier. Each starts Whorl with its own arguments, and the model on standard input. */

import { PAN_DEFINES } from "./pan-options";
import type { Sealed } from "./source";

/** Well below the 509 characters that every C compiler must allow in a literal. */
const LITERAL_BYTES = 100;

/** Nothing but plain characters and octal escapes, so no text can end the literal or form a trigraph. */
function cLiteral(bytes: Uint8Array): string {
  const escaped = String.fromCharCode(...bytes).replace(
    /[^ -~]|["\\?]/g,
    (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return `"${escaped}"`;
}

/** The text of `pan.c`. `command` is a program's path with its first arguments. */
export function* panSource(command: readonly string[], sealed: Sealed): Generator<string> {
  const encoder = new TextEncoder();
  yield `/* Written by "whorl spin -a". It hands its defines, its arguments and the model to Whorl. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200112L
#endif
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WHORL_QUOTE(text) #text
#define WHORL_VALUE(macro) WHORL_QUOTE(macro)

static const char *whorl_command[] = {
`;
  for (const word of command) yield `  ${cLiteral(encoder.encode(word))},\n`;
  for (const name of PAN_DEFINES) {
    yield `#ifdef ${name}\n  ${name === "MEMLIM" ? `"-D${name}=" WHORL_VALUE(${name})` : `"-D${name}"`},\n#endif\n`;
  }
  yield "};\n\nstatic const char *whorl_model[] = {\n";
  const model = encoder.encode(JSON.stringify(sealed));
  for (let at = 0; at < model.length; at += LITERAL_BYTES)
    yield `  ${cLiteral(model.subarray(at, at + LITERAL_BYTES))},\n`;
  yield `};

int main(int argc, char **argv) {
  size_t fixed = sizeof whorl_command / sizeof *whorl_command, at;
  char **words = (char **) calloc(fixed + (size_t) argc + 1, sizeof *words);
  FILE *input = tmpfile();
  for (at = 0; input && at < sizeof whorl_model / sizeof *whorl_model; at++) fputs(whorl_model[at], input);
  if (!words || !input || fflush(input) || ferror(input) || dup2(fileno(input), 0) < 0 || lseek(0, 0, SEEK_SET)) {
    perror("pan: cannot pass the model on");
    return 1;
  }
  for (at = 0; at < fixed; at++) words[at] = (char *) whorl_command[at];
  for (at = 1; at < (size_t) argc; at++) words[fixed + at - 1] = argv[at];
  execv(words[0], words);
  perror("pan: cannot start Whorl; repeat spin -a on this machine");
  return 1;
}
`;
}

/** The `pan` that `-run` leaves behind, as a shell script. JSON has no line ends, so the model cannot end its part. */
export function panScript(command: readonly string[], sealed: Sealed): string {
  const words = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  return `#!/bin/sh\n# Written by "whorl spin -run".\nexec ${words} "$@" <<'MODEL'\n${JSON.stringify(sealed)}\nMODEL\n`;
}
