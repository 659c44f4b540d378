/** `npx` and `timeout` pass a signal on to a process that has it already, so a quick second one is an echo. */
const ECHO_MILLISECONDS = 1000;
const POLL_MILLISECONDS = 50;

/** What Node's own REPL uses to stop synchronous code: a SIGINT handler that sets a flag. */
interface Watchdog {
  startSigintWatchdog(): void;
  stopSigintWatchdog(): void;
  watchdogHasPendingSigint(): boolean;
}

let poll: (() => void) | undefined;

/** Aborts the signal of `interruptible` if Ctrl-C has been pressed, without waiting for the event loop. */
export function pollInterrupt(): void {
  poll?.();
}

/**
 * Runs work that Ctrl-C or SIGTERM asks to stop. Asking again ends the process at once.
 *
 * A listener hears of a signal only when the event loop runs, which it does not while a model is being loaded or
 * compiled. The documented ways round that either need a second thread from the start, which costs more than a small
 * search, or end the code without unwinding it.
 */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const watchdog: Watchdog = Reflect.get(process, "binding")("contextify");
  const release = (): void => {
    watchdog.stopSigintWatchdog();
    process.off("SIGTERM", stop);
  };
  const stop = (): void => {
    if (!controller.signal.aborted) setTimeout(release, ECHO_MILLISECONDS).unref();
    controller.abort();
  };
  watchdog.startSigintWatchdog();
  poll = () => watchdog.watchdogHasPendingSigint() && stop();
  const timer = setInterval(poll, POLL_MILLISECONDS).unref();
  // Until the event loop first runs there is no verdict to lose, so SIGTERM may end the process as it usually does.
  const listening = setTimeout(() => process.on("SIGTERM", stop)).unref();
  try {
    return await work(controller.signal);
  } finally {
    clearInterval(timer);
    clearTimeout(listening);
    poll = undefined;
    if (!controller.signal.aborted) release();
  }
}
