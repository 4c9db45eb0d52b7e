import type { Page, Row, RowRef } from "../../../log/log-types.js";
import { clamp } from "../clamp.js";
import { Observable } from "../observable.js";
import type { Frame, LogHost, Overview } from "../protocol.js";
import { lastTop, topShowing, type Viewport, visibleRange, windowFor } from "./viewport.js";

export type FeedHost = Pick<LogHost, "setWindow" | "positionOf">;

function sameRow(a: RowRef | undefined, b: RowRef | undefined): boolean {
  return a !== undefined && a.file === b?.file && a.offset === b.offset;
}

/** Where the list is among the matches, which of them is selected, and the one page of rows that it holds. */
export class RowFeed extends Observable {
  overview?: Overview;
  /** Unknown for a moment after the positions have changed. */
  selectedPosition?: number;
  /** Unknown until its page arrives. */
  selectedRow?: Row;
  private page: Page = { generation: -1, from: 0, matches: 0, rows: [] };
  private provisional = false;
  private top = 0;
  private size = 10;
  /** The number of matches when the person last saw the end. It is infinite during a backlog, which is not news. */
  private seen = Infinity;
  private sentWindow = "";
  /** Set while the selected row has to be found again. */
  private lost?: { reveal: boolean };

  constructor(
    private readonly host: FeedHost,
    public following: boolean,
    public pinned: string[],
  ) {
    super();
    this.update();
  }

  get viewport(): Viewport {
    const extent = { size: this.size, total: this.page.matches };
    return { ...extent, top: this.following ? lastTop(extent) : Math.min(this.top, lastTop(extent)) };
  }

  /** Matches that have come, below the view, since following was paused. */
  get newRows(): number {
    const { total } = this.viewport;
    return this.following ? 0 : Math.max(0, total - Math.max(this.seen, visibleRange(this.viewport).end));
  }

  /** The person has scrolled to rows that have yet to come. */
  get isBehind(): boolean {
    const { first, end } = visibleRange(this.viewport);
    return !this.following && first < end && this.rowAt(first) === undefined;
  }

  rowAt(position: number): Row | undefined {
    return this.page.rows[position - this.page.from];
  }

  accept({ overview, page, provisional }: Frame): void {
    const before = this.overview;
    if (before && overview.generation < before.generation) return;
    this.overview = overview;
    if (before && overview.generation !== before.generation) this.renumber(before, overview);

    // Rows from the end of a log that is still being indexed stay put under a person who is reading them.
    const held = this.provisional && !this.following && overview.generation === this.page.generation;
    if (held) {
      if (overview.indexing === null) void this.anchorHeldRows();
    } else {
      if (this.provisional && !provisional) this.loseSelection(false);
      this.page = page && !this.isOvertaken(page) ? page : { ...this.page, matches: overview.matches };
      this.provisional = provisional;
    }

    if (overview.indexing === null && overview.searching === null && !held) {
      this.seen = Math.min(this.seen, this.page.matches);
      if (this.lost) void this.findSelection(this.lost);
    }
    this.update();
  }

  /** A selected row that was in view stays in view, such as when the detail opens below it. */
  resize(size: number): void {
    const { first, end } = visibleRange(this.viewport);
    const selected = this.selectedPosition ?? -1;
    const { top } = this.viewport;
    this.size = size;
    if (selected >= first && selected < end) this.top = topShowing(selected, { ...this.viewport, top });
    this.update();
  }

  setPinned(fields: string[]): void {
    this.pinned = fields;
    this.update();
  }

  setFollowing(following: boolean): void {
    this.top = this.viewport.top;
    if (this.following && !following) this.seen = this.provisional ? Infinity : this.page.matches;
    this.following = following;
    this.update();
  }

  /** Reaching the end follows it, and leaving the end pauses. */
  scrollTo(top: number): void {
    const last = lastTop(this.viewport);
    if (last === 0) return;
    this.setFollowing(top >= last);
    this.moveTo(clamp(top, 0, last));
  }

  /** Among rows from the end of a log that is being indexed it stops at the first, since those before it are not known. */
  scrollBy(rows: number): void {
    this.scrollTo(Math.max(this.provisional ? this.page.from : 0, this.viewport.top + rows));
  }

  /** Selecting pauses, or the row would run away. `centre` is for a jump, after which the rows round it matter. */
  select(position: number, centre = false): void {
    const { top, size, total } = this.viewport;
    this.setFollowing(false);
    this.lost = undefined;
    this.selectedPosition = clamp(position, 0, Math.max(0, total - 1));
    const nearest = topShowing(this.selectedPosition, this.viewport);
    this.moveTo(centre && nearest !== top ? Math.max(0, Math.round(position - (size - 1) / 2)) : nearest);
  }

  /** Selects a position that the host gave, which may lie beyond the matches that this side has heard of. */
  jumpTo(position: number): void {
    this.dropProvisionalRows();
    this.page = { ...this.page, matches: Math.max(this.page.matches, position + 1) };
    this.select(position, true);
  }

  deselect(): void {
    this.selectedPosition = this.selectedRow = this.lost = undefined;
    this.changed();
  }

  /** A page that was asked for before the last scroll must not replace one that has the rows in view. */
  private isOvertaken(page: Page): boolean {
    const { first } = visibleRange(this.viewport);
    const lacksView = first < page.from || first >= page.from + page.rows.length;
    return !this.following && page.generation === this.page.generation && lacksView && this.rowAt(first) !== undefined;
  }

  private moveTo(top: number): void {
    this.top = top;
    if (top < this.page.from) this.dropProvisionalRows();
    this.update();
  }

  private dropProvisionalRows(): void {
    if (!this.provisional) return;
    this.provisional = false;
    this.page = { ...this.page, rows: [] };
    this.sentWindow = "";
    this.loseSelection(false);
  }

  private renumber(before: Overview, now: Overview): void {
    const newQuery = now.query !== before.query;
    if (newQuery) this.top = 0;
    // The host goes back to the top with every query, also one that was undone before a frame showed it.
    if (!this.following) this.sentWindow = "";
    if (newQuery || now.rows < before.rows) this.seen = Infinity;
    this.loseSelection(newQuery);
  }

  private loseSelection(reveal: boolean): void {
    if (!this.selectedRow) return;
    this.selectedPosition = undefined;
    this.lost = { reveal: reveal || this.lost?.reveal === true };
  }

  private async findSelection({ reveal }: { reveal: boolean }): Promise<void> {
    const row = this.selectedRow;
    this.lost = undefined;
    const position = row ? await this.host.positionOf(row) : null;
    if (!sameRow(row, this.selectedRow) || this.selectedPosition !== undefined) return;
    if (position === null) return this.deselect();
    if (reveal && !this.following) return this.select(position, true);
    this.selectedPosition = position;
    this.update();
  }

  /** Gives held rows their true positions, without moving them on the screen. */
  private async anchorHeldRows(): Promise<void> {
    const held = this.page;
    const position = held.rows[0] ? await this.host.positionOf(held.rows[0]) : null;
    if (this.page !== held || !this.provisional) return;
    const shift = (position ?? held.from) - held.from;
    this.page = { ...held, from: held.from + shift, matches: held.matches + shift };
    this.top += shift;
    if (this.selectedPosition !== undefined) this.selectedPosition += shift;
    this.seen = this.page.matches;
    this.provisional = false;
    this.sentWindow = "";
    this.update();
  }

  private update(): void {
    if (this.selectedPosition !== undefined) this.selectedRow = this.rowAt(this.selectedPosition) ?? this.selectedRow;
    const window = { ...windowFor(this.viewport, this.following), pinned: this.pinned };
    const key = JSON.stringify(window);
    if (key !== this.sentWindow) this.host.setWindow(window);
    this.sentWindow = key;
    this.changed();
  }
}
