import type { LogReader } from "../../log/log-reader.js";
import type { LogStatus, Page } from "../../log/log-types.js";
import type { Frame, RowWindow } from "../../webview/log/protocol.js";
import { overviewOf } from "./overview.js";

/** While the index is on its way, the view can scroll back through this many of the last rows. */
const PROVISIONAL_ROWS = 100;

/** Turns any number of changes, to the log or to the view's window, into one frame when the view is ready for it. */
export class FrameFeed {
  private window: RowWindow = { from: "end", count: 0, pinned: [] };
  private stale = false;
  private wake?: () => void;
  /** A full page from a fixed position is not read again just because the log grew. */
  private sent?: { window: RowWindow; page: Page };

  constructor(
    private readonly reader: LogReader,
    private readonly nameOf: (file: string) => string,
  ) {
    reader.onStatus(() => this.touch());
  }

  /** Forgets the call of a page that has since been loaded again. */
  restart(): void {
    this.wake = undefined;
  }

  setWindow(window: RowWindow): void {
    this.window = window;
    this.touch();
  }

  async next(): Promise<Frame> {
    if (!this.stale) await new Promise<void>((wake) => (this.wake = wake));
    this.stale = false;
    return this.frameOf(await this.reader.status());
  }

  async settled(): Promise<Frame> {
    return this.frameOf(await this.reader.settled());
  }

  private touch(): void {
    this.stale = true;
    this.wake?.();
  }

  private async frameOf(status: LogStatus): Promise<Frame> {
    const { window, sent } = this;
    const overview = overviewOf(status, this.nameOf);
    const provisional = window.from === "end" && status.indexing !== null;
    const unchanged = sent?.window === window && sent.page.generation === status.generation;
    if (unchanged && window.from !== "end" && sent.page.rows.length === window.count) return { overview, provisional };

    const page = provisional ? await this.lastRows(status) : await this.page();
    this.sent = { window, page };
    return { overview, page, provisional };
  }

  private page(): Promise<Page> {
    const { from, count, pinned } = this.window;
    return this.reader.page(from === "end" ? -count : from, count, pinned);
  }

  private async lastRows({ generation, matches }: LogStatus): Promise<Page> {
    const rows = await this.reader.lastRows(Math.max(this.window.count, PROVISIONAL_ROWS), this.window.pinned);
    const from = Math.max(0, matches - rows.length);
    return { generation, from, matches: from + rows.length, rows };
  }
}
