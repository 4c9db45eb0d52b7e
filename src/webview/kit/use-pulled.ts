import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../base/refusal.js";

export interface Pulled<Answer> {
  answer?: Answer;
  problem?: string;
}

/**
 * The host's answer, asked for again whenever `question` reads differently as JSON. One call is under way at a time,
 * and the last answer stays until the next has come.
 */
export function usePulled<Answer>(ask: () => Promise<Answer>, question: unknown): Pulled<Answer> {
  const [pulled, setPulled] = useState<Pulled<Answer>>({});
  const key = JSON.stringify(question);
  const latest = useRef({ ask, key, isAsking: false }).current;
  Object.assign(latest, { ask, key });

  async function keepAsking(): Promise<void> {
    latest.isAsking = true;
    for (let asked: string | undefined; asked !== latest.key;) {
      asked = latest.key;
      await latest.ask().then(
        (answer) => setPulled({ answer }),
        (error: unknown) => setPulled(({ answer }) => ({ answer, problem: messageOf(error) })),
      );
    }
    latest.isAsking = false;
  }

  useEffect(() => void (latest.isAsking || keepAsking()), [key]);
  return pulled;
}
