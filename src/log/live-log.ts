import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/refusal.js";
import { LogSet } from "./index/log-set.js";
import type { LogOptions } from "./log-types.js";
import type { Term } from "./query/parse-query.js";
import { Search } from "./view/search.js";
import { watchFiles } from "./watch-files.js";

/** How long a half-written last line is waited for. */
const PATIENCE_MS = 10_000;
/** The longest that searching keeps a request waiting. */
const SLICE_MS = 12;
/** A view that is hidden never paints, and so never ends a pause. */
const MAX_PAUSE_MS = 2000;
const SAVE_INTERVAL_MS = 60_000;

/** Keeps the index and one query's matches up to date as the files change. */
export class LiveLog implements Disposable {
  readonly set: LogSet;
  search: Search;
  /** Resolves when the live files are open, before any is indexed. */
  readonly opened: Promise<void>;
  /** Why the last refresh failed. */
  problem: string | undefined;
  /** The files have been read to their ends at least once. */
  hasCaughtUp = false;
  resume = (): void => undefined;
  private readonly watcher: Disposable;
  private refreshing: Promise<void>;
  private searching: Promise<void> | undefined;
  private isRefreshQueued = false;
  private savedAt = -Infinity;
  private disposed = false;

  constructor(
    options: LogOptions,
    terms: readonly Term[],
    private readonly onChange: () => void,
  ) {
    const onProgress = (): void => this.keepSearching();
    const resumed = options.paused
      ? Promise.race([new Promise<void>((resolve) => (this.resume = resolve)), sleep(MAX_PAUSE_MS)])
      : undefined;
    this.set = new LogSet({ ...options, mapping: options.mapping ?? {}, patienceMs: PATIENCE_MS, onProgress, resumed });
    this.search = new Search(this.set, terms);
    this.watcher = watchFiles(options.paths, () => void this.refresh());
    this.opened = this.set.openLive();
    // Requests that are already waiting, such as for the last rows, go before indexing.
    this.refreshing = this.opened.then(() => nextTurn()).then(() => nextTurn());
    void this.refresh();
  }

  setTerms(terms: readonly Term[]): void {
    this.search = new Search(this.set, terms, this.search);
    this.keepSearching();
  }

  async searchedWithin(ms: number): Promise<void> {
    if (this.searching) await Promise.race([this.searching, sleep(ms)]);
  }

  /** Resolves when all that the files hold now is indexed and searched. */
  async settle(): Promise<void> {
    this.resume();
    await this.refresh();
    await this.searching;
  }

  [Symbol.dispose](): void {
    this.disposed = true;
    this.watcher[Symbol.dispose]();
    this.set[Symbol.dispose]();
  }

  private refresh(): Promise<void> {
    if (this.isRefreshQueued) return this.refreshing;
    this.isRefreshQueued = true;
    this.refreshing = this.refreshing.then(async () => {
      this.isRefreshQueued = false;
      this.problem = await this.set.refresh().then(() => undefined, messageOf);
      this.hasCaughtUp = true;
      this.keepSearching();
      if (performance.now() - this.savedAt < SAVE_INTERVAL_MS) return;
      this.savedAt = performance.now();
      setImmediate(() => this.set.saveCaches());
    });
    return this.refreshing;
  }

  /** Does one slice of the search now, and the rest in later turns. */
  private keepSearching(): void {
    if (this.searchSlice() || this.searching) return;
    this.searching = (async () => {
      do await nextTurn();
      while (!this.searchSlice());
      this.searching = undefined;
    })();
  }

  private searchSlice(): boolean {
    if (this.disposed) return true;
    let isDone = true;
    try {
      isDone = this.search.advance(SLICE_MS);
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.onChange();
    return isDone;
  }
}
