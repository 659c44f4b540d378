/** `npx` and `timeout` pass a signal on to a process that has it already, so a quick second one is an echo. */
const ECHO_MILLISECONDS = 1000;

/** Runs work that Ctrl-C or SIGTERM asks to stop. Asking again ends the process at once. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const release = (): void => void process.off("SIGINT", stop).off("SIGTERM", stop);
  const stop = (): void => {
    controller.abort();
    setTimeout(release, ECHO_MILLISECONDS).unref();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  try {
    return await work(controller.signal);
  } finally {
    if (!controller.signal.aborted) release();
  }
}
