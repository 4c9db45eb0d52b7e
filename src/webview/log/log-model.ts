import { messageOf } from "../../base/refusal.js";
import type { CheckFinding } from "../../history/checks/check-finding.js";
import type { QueryError, RowRef } from "../../log/log-types.js";
import { valuesOf, withoutValue, withValue } from "../../log/query/edit-query.js";
import { parseQuery } from "../../log/query/parse-query.js";
import { FindingsByRow } from "./findings/findings-by-row.js";
import { Observable } from "./observable.js";
import type { Destination, LogHost, Opening, Preferences } from "./protocol.js";
import { type FeedHost, RowFeed } from "./rows/row-feed.js";
import { visibleRange } from "./rows/viewport.js";

/** The host as the view sees it, where every call crosses to another process. */
export type Host = {
  [Name in keyof LogHost]: ((...args: Parameters<LogHost[Name]>) => Promise<Awaited<ReturnType<LogHost[Name]>>>) & {
    /** Asks for no answer, which would stand in line before the next frame. */
    asEvent(...args: Parameters<LogHost[Name]>): unknown;
  };
};

const TYPING_PAUSE_MS = 120;
/** The matches usually come sooner, and a paint before them would hold up the very message that asks for them. */
const ANSWER_MS = 60;
const MESSAGE_MS = 4000;

/** What a person can do to the log that is showing. */
export class LogModel extends Observable {
  readonly feed: RowFeed;
  /** As typed. The matches are those of the last one that had no mistakes. */
  query: string;
  queryErrors: QueryError[] = [];
  preferences: Preferences;
  findings: FindingsByRow;
  tab: "events" | "timeline" = "events";
  /** The run that the timeline shows. Unset, it is the latest. */
  run?: string | null;
  /** The answer to an action that changed nothing, shown for a moment. */
  message = "";
  /** Why the log can no longer be read. */
  breakdown?: string;
  private typing?: number;
  private messageTimer?: number;

  constructor(
    readonly host: Host,
    readonly opening: Opening,
  ) {
    super();
    this.query = opening.query;
    this.preferences = opening.preferences;
    this.findings = new FindingsByRow(opening.findings);
    const feedHost: FeedHost = {
      setWindow: (window) => void host.setWindow.asEvent(window),
      positionOf: host.positionOf,
    };
    this.feed = new RowFeed(feedHost, opening.place === "panel", opening.pinned);
    this.feed.subscribe(() => this.changed());
  }

  /** Takes one frame for each paint, unless a scroll has overtaken it. A hidden view does not paint, and so costs nothing. */
  async watch(): Promise<void> {
    try {
      for (let isFirst = true; ; isFirst = false) {
        do this.feed.accept(await this.host.nextFrame());
        while (this.feed.isBehind);
        await new Promise(requestAnimationFrame);
        if (isFirst) requestAnimationFrame(() => this.host.painted.asEvent());
      }
    } catch (error) {
      this.breakdown = messageOf(error);
      this.changed();
    }
  }

  typeQuery(query: string): void {
    this.query = query;
    this.queryErrors = [];
    window.clearTimeout(this.typing);
    this.typing = window.setTimeout(() => this.setQuery(query), TYPING_PAUSE_MS);
    this.changed();
  }

  setQuery(query: string): void {
    window.clearTimeout(this.typing);
    this.query = query;
    this.queryErrors = parseQuery(query).errors;
    if (this.queryErrors.length > 0) return this.changed();
    this.host.setQuery.asEvent(query);
    window.setTimeout(() => this.changed(), ANSWER_MS);
  }

  filter(field: string, value: string, exclude = false): void {
    this.setQuery(withValue(this.query, field, value, exclude));
  }

  /** Unlike `filter`, it drops the other values that the query asks for. */
  only(field: string, value: string): void {
    const rest = valuesOf(this.query, field).reduce((query, other) => withoutValue(query, field, other), this.query);
    this.setQuery(withValue(rest, field, value));
  }

  unfilter(field: string, value: string): void {
    this.setQuery(withoutValue(this.query, field, value));
  }

  togglePin(field: string): void {
    const { pinned } = this.feed;
    this.feed.setPinned(pinned.includes(field) ? pinned.filter((other) => other !== field) : [...pinned, field]);
    void this.host.setPinned(this.feed.pinned);
  }

  prefer(change: Partial<Preferences>): void {
    this.preferences = { ...this.preferences, ...change };
    void this.host.setPreferences(this.preferences);
    this.changed();
  }

  showFindings(findings: CheckFinding[]): void {
    this.findings = new FindingsByRow(findings);
    this.changed();
  }

  showTab(tab: LogModel["tab"], run = this.run): void {
    this.tab = tab;
    this.run = run;
    this.changed();
  }

  /** Goes on from the selection, or else from the edge of the view, and wraps round. */
  async goToFailure(direction: "next" | "previous"): Promise<void> {
    await this.caughtUp();
    const { first, end } = visibleRange(this.feed.viewport);
    const matches = this.feed.overview?.matches ?? 0;
    const [edge, wrapped] = direction === "next" ? [first - 1, -1] : [end, matches];
    const position =
      (await this.host.findFailure(this.feed.selectedPosition ?? edge, direction)) ??
      (await this.host.findFailure(wrapped, direction));
    if (position === null) return this.say(this.query ? "No failure matches the query." : "The log has no failures.");
    this.showTab("events");
    this.feed.jumpTo(position);
  }

  async goTo({ query, place }: Destination): Promise<void> {
    this.showTab("events");
    if (query !== undefined) this.setQuery(query);
    if (place) await this.reveal(() => this.host.rowAtLine(place.file, place.line));
  }

  /** Selects a row, and drops the query if that hides it. */
  async reveal(find: () => Promise<RowRef | null> | RowRef): Promise<void> {
    const locate = async (): Promise<number | null> => {
      await this.caughtUp();
      const row = await find();
      return row && this.host.positionOf(row);
    };
    this.feed.deselect();
    let position = await locate();
    if (position === null && this.query) {
      this.setQuery("");
      this.say("The query hid that event, and was cleared.");
      position = await locate();
    }
    if (position === null) return this.say("That event is no longer in the log.");
    this.showTab("events");
    this.feed.jumpTo(position);
  }

  /** Positions mean the same on both sides only once this side has heard that the search is done. */
  private async caughtUp(): Promise<void> {
    this.feed.accept(await this.host.settledFrame());
  }

  private say(message: string): void {
    this.message = message;
    window.clearTimeout(this.messageTimer);
    if (message) this.messageTimer = window.setTimeout(() => this.say(""), MESSAGE_MS);
    this.changed();
  }
}
