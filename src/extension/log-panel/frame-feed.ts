import type { LogApi, RowWindow } from "../../log/log-types.js";
import type { Frame } from "../../webview/log/protocol.js";
import { overviewOf } from "./overview.js";
import type { SourceReader } from "./source-reader.js";

/** Each reader counts generations from 0, and never this far. */
const GENERATIONS_A_READER = 2 ** 32;
/** While a person reads further up, a flood changes only the counts, and painting each would slow their scrolling. */
const COUNTING_MS = 200;

/** Turns any number of changes, to the log or to the view's window, into one frame when the view is ready for it. */
export class FrameFeed {
  private window: RowWindow = { from: "end", count: 0, pinned: [] };
  private stale = false;
  private wake?: () => void;
  private counting?: NodeJS.Timeout;
  /** A full page from a fixed position is not read again just because the log grew. */
  private full?: { window: RowWindow; generation: number };

  constructor(
    private readonly logs: SourceReader,
    private readonly nameOf: (file: string) => string,
  ) {
    logs.onChange = () => this.noteChange();
  }

  /** Forgets the call of a page that has since been loaded again. */
  restart(): void {
    this.wake = undefined;
  }

  setWindow(window: RowWindow): void {
    this.window = window;
    this.touch();
  }

  /** The frame is asked for right behind the query, with the rows that the view will want of the new matches. */
  setQuery(query: string): void {
    if (!this.logs.setQuery(query)) return;
    this.setWindow({ ...this.window, from: this.window.from === "end" ? "end" : 0 });
  }

  async next(): Promise<Frame> {
    if (!this.stale) await new Promise<void>((wake) => (this.wake = wake));
    const { window } = this;
    const { takeovers } = this.logs;
    const frame = await this.frameAfter(() => undefined);
    // What the reader told of before it answered is in this frame.
    this.stale = window !== this.window || takeovers !== this.logs.takeovers;
    return frame;
  }

  settled(): Promise<Frame> {
    return this.frameAfter((reader) => reader.settled());
  }

  private noteChange(): void {
    if (this.full?.window !== this.window) return this.touch();
    this.counting ??= setTimeout(() => {
      this.counting = undefined;
      this.touch();
    }, COUNTING_MS);
  }

  private touch(): void {
    this.stale = true;
    this.wake?.();
  }

  private frameAfter(wait: (reader: LogApi) => unknown): Promise<Frame> {
    const base = this.logs.takeovers * GENERATIONS_A_READER;
    return this.logs.use(async (reader) => {
      await wait(reader);
      const { window, full } = this;
      const held = full?.window === window ? full.generation - base : undefined;
      const { status, page, provisional } = await reader.snapshot(window, held);
      const generation = base + status.generation;
      if (page)
        this.full = window.from !== "end" && page.rows.length === window.count ? { window, generation } : undefined;
      const overview = { ...overviewOf(status, this.nameOf), generation };
      return { overview, page: page && { ...page, generation }, provisional };
    });
  }
}
