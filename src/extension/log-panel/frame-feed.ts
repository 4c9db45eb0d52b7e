import { setTimeout as sleep } from "node:timers/promises";
import type { LogApi, LogStatus, Page } from "../../log/log-types.js";
import type { Frame, RowWindow } from "../../webview/log/protocol.js";
import { overviewOf } from "./overview.js";
import type { SourceReader } from "./source-reader.js";

/** While the index is on its way, the view can scroll back through this many of the last rows. */
const PROVISIONAL_ROWS = 100;
const QUICK_SEARCH_MS = 150;
/** Each reader counts generations from 0, and never this far. */
const GENERATIONS_A_READER = 2 ** 32;

/** Turns any number of changes, to the log or to the view's window, into one frame when the view is ready for it. */
export class FrameFeed {
  private window: RowWindow = { from: "end", count: 0, pinned: [] };
  private query = "";
  private stale = false;
  private wake?: () => void;
  /** A full page from a fixed position is not read again just because the log grew. */
  private sent?: { window: RowWindow; page: Page };

  constructor(
    private readonly logs: SourceReader,
    private readonly nameOf: (file: string) => string,
  ) {
    logs.onChange = () => this.touch();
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
    return this.frameAfter((reader) => this.statusToShow(reader));
  }

  settled(): Promise<Frame> {
    return this.frameAfter((reader) => reader.settled());
  }

  private touch(): void {
    this.stale = true;
    this.wake?.();
  }

  /** A new search gets a moment to finish, so that a quick one goes straight from the old rows to the new. */
  private async statusToShow(reader: LogApi): Promise<LogStatus> {
    const status = await reader.status();
    const isNew = status.query !== this.query;
    this.query = status.query;
    if (!isNew || status.searching === null || status.indexing !== null) return status;
    return (await Promise.race([reader.settled(), sleep(QUICK_SEARCH_MS, undefined)])) ?? reader.status();
  }

  private frameAfter(statusOf: (reader: LogApi) => Promise<LogStatus>): Promise<Frame> {
    const base = this.logs.takeovers * GENERATIONS_A_READER;
    return this.logs.use(async (reader) => {
      const status = await statusOf(reader);
      const { window, sent } = this;
      const overview = { ...overviewOf(status, this.nameOf), generation: base + status.generation };
      const provisional = window.from === "end" && status.indexing !== null;
      const unchanged = sent?.window === window && sent.page.generation === overview.generation;
      if (unchanged && window.from !== "end" && sent.page.rows.length === window.count)
        return { overview, provisional };

      const { from, count, pinned } = window;
      const read = await (provisional
        ? lastRows(reader, window, status)
        : reader.page(from === "end" ? -count : from, count, pinned));
      const page = { ...read, generation: base + read.generation };
      this.sent = { window, page };
      return { overview, page, provisional };
    });
  }
}

async function lastRows(
  reader: LogApi,
  { count, pinned }: RowWindow,
  { generation, matches }: LogStatus,
): Promise<Page> {
  const rows = await reader.lastRows(Math.max(count, PROVISIONAL_ROWS), pinned);
  const from = Math.max(0, matches - rows.length);
  return { generation, from, matches: from + rows.length, rows };
}
