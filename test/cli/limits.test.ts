import { describe, expect, test } from "vitest";
import { verify } from "../../src/index";
import { searchOptionsOf } from "../../src/library/search-options";
import { NODE_HOST } from "../../src/node/host";
import { cpuQuota } from "../../src/node/resources";
import { useSandbox } from "../support/command";

const sandbox = useSandbox();
const ENDLESS = "int a, b; init { do :: a++ :: b++ :: assert(a != b || a >= b) od }";
/** It takes seconds and hundreds of megabytes to load. */
const HUGE = `int x; init { ${"x = x + 1;\n".repeat(300_000)} }`;
const UNREAD = { verdict: "inconclusive", notes: ["The model had not yet been read."] };

describe("a limit ends the loading of a model", () => {
  test.each([
    ["time-limit", "whorl verify huge.pml --json --max-time 0.01"],
    ["memory-limit", "whorl verify huge.pml --json --max-memory 1M"],
    // Opening the pipe waits until the command does, and by then it listens for the signal.
    ["cancelled", "mkfifo in; whorl verify in --json & cat huge.pml > in; kill -INT $!; wait $!"],
  ])("%s: %s", (reason, command) => {
    sandbox.write("huge.pml", HUGE);
    const { status, output } = sandbox.run(command);
    expect([status, JSON.parse(output).results]).toMatchObject([3, Array(2).fill({ ...UNREAD, reason })]);
  });
});

test("a command without limits of its own stops before the heap is full", () => {
  sandbox.write("huge.pml", HUGE);
  const outcome = sandbox.run("NODE_OPTIONS=--max-old-space-size=100 whorl simulate huge.pml");
  expect(outcome).toEqual({ status: 3, output: expect.stringContaining("heap is too small") });
});

test("a limit ends the translation of a formula, and costs the checks before it nothing", async () => {
  const parts = Array.from({ length: 16 }, (_, at) => `[] (x == ${at} -> <> (x > ${at + 40}))`);
  const controller = new AbortController();
  const text = `byte x; init { assert(x) } ltl hard { !(${parts.join(" && ")}) }`;
  let polls = 0;
  const signal = Object.create(controller.signal, { aborted: { get: () => polls > 0 && ++polls > 3 } });
  const { results } = await verify({ text }, { signal, onViolation: () => polls++ });
  expect(results).toMatchObject([{ verdict: "violated" }, { verdict: "holds" }, { reason: "cancelled" }]);
});

test("a violation is printed, once, while the search that found it goes on", () => {
  sandbox.write("early.pml", `${ENDLESS} ltl small { [] (a < 3) }`);
  const { output } = sandbox.run(`mkfifo out; whorl verify early.pml --max-memory 2G --max-time 50 > out &
    { read -r first; kill -INT $!; echo "$first"; cat; } < out`);
  expect(output.match(/^.*(is violated|cancelled)/gm)).toEqual([
    "✗ ltl:small is violated",
    ...Array(2).fill("      the search was cancelled"),
  ]);
});

test.each([
  [Infinity, {}],
  [1.5, { "/proc/self/cgroup": "0::/\n", "/sys/fs/cgroup/cpu.max": "150000 100000\n" }],
  [
    2,
    {
      "/proc/self/cgroup": "0::/job/step\n",
      "/sys/fs/cgroup/job/step/cpu.max": "max 100000\n",
      "/sys/fs/cgroup/job/cpu.max": "200000 100000\n",
    },
  ],
  [
    3,
    {
      "/proc/self/cgroup": "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n",
      "/sys/fs/cgroup/cpu/cpu.cfs_quota_us": "300000\n",
      "/sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
    },
  ],
])("a CPU quota of %d is found", (cores, files: Record<string, string | undefined>) => {
  expect(cpuQuota((path) => files[path] ?? "")).toBe(cores);
});

test("threads are paid for out of the memory, and take at most a quarter of it", () => {
  const megabytes = 2 ** 20;
  const optionsFor = (maxMemory: number) => searchOptionsOf(NODE_HOST, { workers: 32, maxMemory });
  expect(optionsFor(20 * megabytes)).toMatchObject({ workers: 2, maxBytes: 20 * megabytes });
  expect(optionsFor(256 * megabytes)).toMatchObject({ workers: 6, maxBytes: 192 * megabytes });
  expect(optionsFor(4096 * megabytes)).toMatchObject({ workers: 32, maxBytes: (4096 - 30 * 16) * megabytes });
});
