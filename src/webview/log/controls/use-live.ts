import { useEffect, useRef, useState } from "preact/hooks";
import type { Overview } from "../protocol.js";

const MIN_REST_MS = 400;
const MAX_REST_MS = 3000;
/** The reader rests this many times as long as it worked, which leaves it free to serve rows. */
const REST_FACTOR = 8;

/**
 * An answer about the log, kept up to date as the log grows. It is asked for again at once when `question` or the
 * query changes, and the last answer stays until the next has come.
 */
export function useLive<Answer>(
  ask: () => Promise<Answer>,
  question: unknown,
  overview: Overview | undefined,
): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const version = overview && [overview.generation, overview.rows, overview.matches, overview.searching].join();
  const latest = useRef({ ask, version, wake: (): void => undefined });
  Object.assign(latest.current, { ask, version });
  useEffect(() => latest.current.wake(), [version]);

  useEffect(() => {
    let stopped = false;
    const keepAsking = async (): Promise<void> => {
      for (let answered: string | undefined; !stopped;) {
        if (answered === latest.current.version) {
          await new Promise<void>((wake) => (latest.current.wake = wake));
          continue;
        }
        answered = latest.current.version;
        const start = performance.now();
        const result = await latest.current.ask();
        if (!stopped) setAnswer(() => result);
        const rest = Math.max(MIN_REST_MS, REST_FACTOR * (performance.now() - start));
        await new Promise((done) => setTimeout(done, Math.min(rest, MAX_REST_MS)));
      }
    };
    void keepAsking();
    return () => void (stopped = true);
  }, [question, overview?.query, overview?.searching === null]);
  return answer;
}
