import { codeOf, messageOf } from "../../base/refusal.js";

/** Gives up on a server that has been silent for a while, however long the whole answer takes. */
export class Watchdog {
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout;
  readonly signal = this.controller.signal;

  constructor(silenceMs: number) {
    const giveUp = (): void => this.controller.abort(new Error(`no answer for ${silenceMs / 1000} s`));
    this.timer = setTimeout(giveUp, silenceMs);
  }

  heard(): void {
    this.timer.refresh();
  }

  /** Also closes a response that was not read to its end. */
  dispose(): void {
    clearTimeout(this.timer);
    this.controller.abort();
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in the cause. */
export function networkReason(error: unknown): string {
  const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
  return messageOf(cause).replace(/\.$/, "") || (codeOf(cause) ?? "the connection failed");
}

/** A secret from the environment. `fetch` would quote one that cannot stand in a header, so that is refused first. */
export function secretIn(variable: string): string | undefined {
  const secret = process.env[variable]?.trim();
  if (secret && /[^\x20-\x7e]/.test(secret)) throw new Error(`${variable} holds a character that no key has`);
  return secret || undefined;
}
