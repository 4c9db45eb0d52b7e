const DELAY_MS = 300;
const REDRAW_MS = 100;
const MAX_WIDTH = 30;
const ERASE_LINE = "\r\x1b[K";

/** A bar on standard error. It shows only at a terminal, and only once the work has proved to be long. */
export class ProgressBar implements Disposable {
  private nextDrawAt = performance.now() + DELAY_MS;
  private isShown = false;

  constructor(private readonly label: string) {}

  /** `fraction` gives 0 to 1. It is called only when the bar is due to be drawn. */
  update(fraction: () => number): void {
    if (!process.stderr.isTTY || process.env.TERM === "dumb" || performance.now() < this.nextDrawAt) return;
    this.nextDrawAt = performance.now() + REDRAW_MS;
    const done = Math.min(1, Math.max(0, fraction()));
    const width = Math.max(0, Math.min(MAX_WIDTH, (process.stderr.columns || 80) - this.label.length - 9));
    const bar = "#".repeat(Math.round(done * width)).padEnd(width, "-");
    process.stderr.write(`${ERASE_LINE}${this.label} [${bar}] ${Math.floor(done * 100)}%`);
    this.isShown = true;
  }

  [Symbol.dispose](): void {
    if (this.isShown) process.stderr.write(ERASE_LINE);
    this.isShown = false;
  }
}
