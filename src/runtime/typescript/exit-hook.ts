type ExitListener = (code: number, uncaught: unknown) => void;

const listeners = new Set<ExitListener>();
let uncaught: unknown;

/**
 * Calls back, synchronously, if the process exits before the returned function is called. Both hooks only observe.
 * Signals are left to the host: a listener would keep SIGTERM from ending a process that is busy.
 */
export function onProcessExit(listener: ExitListener): () => void {
  if (listeners.size === 0) process.on("exit", exit).on("uncaughtExceptionMonitor", remember);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) process.off("exit", exit).off("uncaughtExceptionMonitor", remember);
  };
}

function remember(error: unknown): void {
  uncaught = error;
  // If the process lives to see another turn, the host handled the error.
  setImmediate(() => (uncaught = undefined)).unref();
}

function exit(code: number): void {
  for (const listener of [...listeners]) {
    try {
      listener(code, uncaught);
    } catch {
      // The exit code and the other listeners matter more than one event that could not be logged.
    }
  }
}
