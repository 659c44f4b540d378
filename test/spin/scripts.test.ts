import { spawnSync } from "node:child_process";
import { beforeAll, describe, expect, it } from "vitest";
import { useSandbox } from "../support/command";

const hasCompiler = spawnSync("cc", ["--version"]).status === 0;

const MODELS = {
  "talk.pml": `mtype = { ping };
chan wire = [1] of { mtype, byte };
byte seen;
active proctype Sender() { wire ! ping, 7; printf("sent\\n"); if :: seen == 99 -> seen = 1 :: else fi }
active proctype Receiver() {
  byte got;
  wire ? ping, got; seen = got;
#ifndef FIXED
  assert(seen == 0)
#endif
}`,
  "stuck.pml": "byte x; active proctype P() { x = 1; assert(x == 0); x == 2 }",
  "turns.pml": `bool done, tick;
active proctype Busy() { do :: tick = !tick od }
active proctype Once() { done = true }
ltl finishes { <> done }
ltl never_done { [] !done }`,
  "labels.pml": "bit x; active proctype P() { accept: do :: x = 1 - x od }",
  "large.pml": "int a, b; active proctype P() { do :: a++ :: b++ :: assert(a + b != -7) od }",
};

const sandbox = useSandbox();
const output = (command: string): string => sandbox.run(command).output;

beforeAll(() => {
  for (const [path, text] of Object.entries(MODELS)) sandbox.write(path, text);
});

describe("whorl spin -run", { timeout: 60_000 }, () => {
  it("prints the lines that scripts match and cut", () => {
    const { status, output: report } = sandbox.run("whorl spin -run -noreduce -DFIXED talk.pml");
    expect(status).toBe(0);
    expect(report).toMatch(/^State-vector \d+ byte, depth reached \d+, errors: 0$/m);
    expect(report).toMatch(/^ +\d+ states, stored\n +\d+ states, matched\n +\d+ transitions \(= stored\+matched\)$/m);
    expect(report).toMatch(/^unreached in proctype Sender\n(\t.*\n)*\ttalk.pml:4, state \d+, "seen = 1"$/m);
    expect(report).toMatch(/^pan: elapsed time [\d.]+ seconds$/m);
    expect(report).not.toContain("Search not completed");
  });

  it("ends with 0 after a violation, and writes a trail that -t replays", () => {
    expect(sandbox.run("whorl spin -run talk.pml")).toMatchObject({
      status: 0,
      output: expect.stringMatching(
        /^pan:1: assertion violated \(seen==0\) \(at depth \d+\)\npan: wrote talk.pml.trail\n/,
      ),
    });
    const replay = output("whorl spin -t -p -g -l -s -r talk.pml");
    expect(replay).toContain("proc  0 (Sender:1) talk.pml:4 Send ping,7\t-> queue 1 (wire)");
    expect(replay).toContain("proc  1 (Receiver:1) talk.pml:7 Recv ping,7\t<- queue 1 (wire)");
    expect(replay).toContain("\t\tReceiver(1):got = 7\n");
    expect(replay).toContain("\t\tseen = 7\n");
    expect(replay).toContain("spin: talk.pml:9, Error: assertion violated");
    expect(output("mv talk.pml.trail kept; whorl spin -c -k kept talk.pml")).toContain("  1   .   wire?ping,7");
  });

  it("chooses checks by -A and -E, and numbers trails under -e", () => {
    expect(output("whorl spin -run -A stuck.pml")).toContain("pan:1: invalid end state");
    expect(output("./pan -A -E -DNOREDUCE")).toMatch(/errors: 0\n +3 states, stored/);
    expect(output("./pan -e")).toMatch(/stuck.pml1.trail\n.*\npan: wrote stuck.pml2.trail[\s\S]*errors: 2/);
    expect(output("whorl spin -t2 stuck.pml")).toContain("spin: trail ends after 2 steps");
  });

  it.each([
    ["byte a[2], i = 2; init { assert(i == 0); a[i] = 1 }", "pan:1: assertion violated - invalid array index"],
    ["byte z; init { assert(1 / z) }", "division by zero"],
    ["chan c = [1] of { bit }; init { assert(false); c!1 } trace { c!0 }", "pan:1: event_trace error"],
    ["bit b; init { assert(b) } never { do :: assert(b) od }", "errors: 0"],
  ])("ignores failed asserts and nothing else under -A: %s", (text, line) => {
    sandbox.write("unasserted.pml", text);
    expect(output("whorl spin -run -A unasserted.pml")).toContain(line);
  });

  it("never passes a liveness formula for want of -a", () => {
    expect(output("whorl spin -run -safety turns.pml")).toContain("pan:1: acceptance cycle");
    expect(output("whorl spin -t -p turns.pml")).toContain("<<<<<START OF CYCLE>>>>>");
    expect(output("whorl spin -run -f turns.pml")).toContain("errors: 0");
  });

  it("chooses a claim, or none", () => {
    expect(output("whorl spin -search -ltl never_done turns.pml")).toContain("pan:1: assertion violated");
    expect(output("whorl spin -run -noclaim turns.pml")).toContain("errors: 0");
    expect(sandbox.run("whorl spin -run -ltl other turns.pml")).toMatchObject({
      status: 1,
      output: expect.stringContaining("cannot find claim 'other'"),
    });
  });

  it("searches the cycles of labels", () => {
    expect(output("whorl spin -run labels.pml")).toContain("pan:1: acceptance cycle");
    expect(output("whorl spin -run -l labels.pml")).toContain("pan:1: non-progress cycle");
  });

  it("takes a claim from -f or -N as the runs that are errors, before the model's own", () => {
    expect(output("whorl spin -f '<> (done && !done)' -run turns.pml")).toContain("errors: 0");
    const script = "mkdir -p sub; cp turns.pml sub/copy.pml; whorl spin -f '<> done' > claim";
    expect(output(`${script}; whorl spin -N claim -run sub/copy.pml`)).toContain("pan:1: assertion violated");
    expect(output("whorl spin -t sub/copy.pml")).toContain("done = 1");
  });

  it("never lets an incomplete search look like success", () => {
    expect(output("whorl spin -run -DMEMLIM=2 large.pml")).toMatch(
      /memory limit[\s\S]*Search not completed[\s\S]*errors: 1/,
    );
    expect(output("whorl spin -run -bitstate -DMEMLIM=2 -DFIXED talk.pml")).toContain("Warning: Search not completed");
  });

  it("ends with 1 on bad input", () => {
    sandbox.write("bad.pml", "init { x = }");
    sandbox.write("bad.pml.trail", "-4:-4:-4\n1:0:0\n");
    for (const [args, message] of [
      ["-a bad.pml", "bad.pml:1:12: error"],
      ["-run -q talk.pml", "option -q is not supported"],
      ["-t large.pml", "cannot find trail file"],
      ["-t bad.pml", "written by SPIN"],
    ]) {
      expect(sandbox.run(`whorl spin ${args}`)).toEqual({ status: 1, output: expect.stringContaining(message) });
    }
  });
});

describe("simulation", { timeout: 60_000 }, () => {
  it("prints what the model prints, and ends with 1 at a failed assertion", () => {
    expect(sandbox.run("whorl spin -DFIXED talk.pml")).toEqual({
      status: 0,
      output: "      sent\n2 processes created\n",
    });
    expect(sandbox.run("whorl spin talk.pml").status).toBe(1);
  });

  it("stops at -u, or when its reader leaves, and repeats with a seed", () => {
    const limited = output("whorl spin -n3 -u20 -p large.pml");
    expect(limited).toContain("depth-limit (-u20 steps) reached");
    expect(limited).toContain(output("whorl spin -n3 -p large.pml | head -n 20"));
  });
});

describe.skipIf(!hasCompiler)("spin -a, cc and pan", { timeout: 60_000 }, () => {
  it("hands over the defines and the arguments", () => {
    const script = "whorl spin -a turns.pml && cc -DNP -DNOCLAIM -DMEMLIM=64 -DVECTORSZ=2048 -o pan pan.c";
    expect(output(`${script} && ./pan -l -m100000`)).toContain("pan:1: non-progress cycle");
    expect(output("cc -o pan pan.c && ./pan -f -N finishes | grep State-vector | cut -d ' ' -f 8")).toBe("0\n");
    expect(sandbox.run("cc -DNOSTUTTER -o pan pan.c && ./pan")).toMatchObject({
      status: 1,
      output: expect.stringContaining("-DNOSTUTTER"),
    });
  });

  it("keeps any text as text, and the model as it was", () => {
    sandbox.write("it's */ ??/part.h", '#define TEXT "é \\" */ ??/ %% $HOME \\\\ \\n"\r\n');
    sandbox.write("it's */ ??/odd.pml", '\uFEFF#include "part.h"\ninit { printf(TEXT); assert(N == 1) }');
    const script = `whorl spin -a -DN=2 it*/*/odd.pml && rm -r it* && cc -ansi -Wall -Werror -o pan pan.c && ./pan`;
    expect(output(script)).toContain("pan: wrote odd.pml.trail");
    expect(output("./pan -r")).toContain('é " */ ??/ % $HOME \\ \n');
  });
});
