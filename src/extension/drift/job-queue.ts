/** While a fleet is at work, each job that can wait is followed by a rest several times as long, up to a limit. */
const REST_FACTOR = 5;
const LONGEST_REST_MS = 15_000;
const TYPING_PAUSE_MS = 300;
const GATHER_MS = 1500;

/** Runs one job at a time, and one for any number of requests with the same key. A job must not reject. */
export class JobQueue {
  private readonly requests = new Map<string, { at: number; canWait: boolean }>();
  private running?: { key: string; controller: AbortController };
  private timer?: NodeJS.Timeout;
  private restUntil = 0;

  constructor(private readonly job: (key: string, signal: AbortSignal) => Promise<void>) {}

  /** A person changed its input and is waiting, so a job that is under way is of no more use. */
  soon(key: string): void {
    this.cancel(key);
    this.requests.set(key, { at: performance.now() + TYPING_PAUSE_MS, canWait: false });
    this.schedule();
  }

  /** Something changed on disk, and may well go on changing. */
  inTime(key: string): void {
    if (this.requests.has(key)) return;
    this.requests.set(key, { at: performance.now() + GATHER_MS, canWait: true });
    this.schedule();
  }

  cancel(key: string): void {
    this.requests.delete(key);
    if (this.running?.key === key) this.running.controller.abort();
  }

  dispose(): void {
    this.requests.clear();
    this.running?.controller.abort();
    clearTimeout(this.timer);
  }

  private schedule(): void {
    clearTimeout(this.timer);
    const [next] = [...this.requests]
      .map(([key, { at, canWait }]) => ({ key, at: canWait ? Math.max(at, this.restUntil) : at }))
      .sort((a, b) => a.at - b.at);
    if (next && !this.running)
      this.timer = setTimeout(() => void this.run(next.key), Math.max(0, next.at - performance.now()));
  }

  private async run(key: string): Promise<void> {
    const request = this.requests.get(key);
    if (request) {
      this.requests.delete(key);
      const start = performance.now();
      this.running = { key, controller: new AbortController() };
      await this.job(key, this.running.controller.signal);
      this.running = undefined;
      const end = performance.now();
      if (request.canWait) this.restUntil = end + Math.min((end - start) * REST_FACTOR, LONGEST_REST_MS);
    }
    this.schedule();
  }
}
