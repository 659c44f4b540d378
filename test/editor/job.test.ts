import { afterEach, expect, test, vi } from "vitest";
import { Job } from "../../src/editor/job";

const request = { path: "m.pml", files: new Map(), options: {}, checks: ["assertions", "deadlock"] };
const violation = { model: "m.pml", check: "assertions", verdict: "violated" };

/** A job whose worker has found one violation, and then only says what the test makes it say. */
function started() {
  const worker = { post: vi.fn(), listen: vi.fn(), release: vi.fn() };
  const job = new Job(worker, request, () => {});
  const [tell] = worker.listen.mock.lastCall;
  tell({ kind: "violation", result: violation });
  return { job, worker, tell };
}

afterEach(() => vi.useRealTimers());

test.each([
  [true, "memory-limit"],
  [false, "thread-died"],
])("when a worker dies, its violations stay and the other checks are inconclusive", async (isOutOfMemory, reason) => {
  const { job, tell } = started();
  tell({ kind: "death", isOutOfMemory, message: "gone" });
  expect((await job.report).results).toMatchObject([violation, { check: "deadlock", verdict: "inconclusive", reason }]);
});

test("a worker that does not answer Stop is ended", async () => {
  vi.useFakeTimers();
  const { job, worker } = started();
  job.stop();
  expect(worker.post).toHaveBeenLastCalledWith({ kind: "stop" });
  vi.runAllTimers();
  expect((await job.report).results[1]).toMatchObject({ verdict: "inconclusive", reason: "cancelled" });
  expect(worker.release).toHaveBeenCalledExactlyOnceWith(false);
});
