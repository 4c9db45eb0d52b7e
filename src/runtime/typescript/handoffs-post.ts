import { unrecorded, UsageError } from "./errors.js";
import type { Packet } from "./handoffs-api.js";
import { Inbox, inboxName, type InboxOperation } from "./handoffs-inbox.js";
import { HANDOFFS_FORMAT, HANDOFFS_PIECE, type HandoffsSettings } from "./handoffs-settings.js";
import { jsonText } from "./json-value.js";
import type { LayerContext, LayerFleet } from "./layer.js";
import { appendRecord } from "./record-piece.js";

type Draft = Pick<InboxOperation, "op" | "id"> & { [Key in keyof InboxOperation]?: InboxOperation[Key] | undefined };

/** The inboxes as one invocation reaches them. `folds` belongs to the fleet's handle, and outlives the invocation. */
export class Post {
  readonly fleet: LayerFleet;
  readonly context: LayerContext;
  readonly settings: HandoffsSettings;
  readonly agent: string;
  private readonly folds: Map<string, Inbox>;

  constructor(fleet: LayerFleet, context: LayerContext, settings: HandoffsSettings, folds: Map<string, Inbox>) {
    this.fleet = fleet;
    this.context = context;
    this.settings = settings;
    this.agent = context.invocation.author.agent;
    this.folds = folds;
  }

  pathOf(receiver: string): string {
    return this.fleet.type(HANDOFFS_PIECE).fileOf(this.context.run, inboxName(receiver)).path;
  }

  /** It is up to date. */
  inboxOf(receiver: string, extent: "whole" | "unended"): Inbox {
    const file = { path: this.pathOf(receiver), type: this.fleet.type(HANDOFFS_PIECE) };
    const key = `${extent} ${file.path}`;
    const inbox = this.folds.get(key) ?? new Inbox(this.fleet.store, file, extent === "whole");
    this.folds.set(key, inbox);
    inbox.catchUp();
    return inbox;
  }

  append(receiver: string, draft: Draft): void {
    const { invocation } = this.context.invocation.author;
    const record = { format: HANDOFFS_FORMAT, ...draft, invocation, time: new Date().toISOString() };
    appendRecord(this.context.address(HANDOFFS_PIECE, inboxName(receiver)), record);
  }

  /** Comes after the operation. The packet is an attachment, so that the log itself holds none of it. */
  log(type: string, packet: Packet, details: object, attach = false): void {
    const { invocation } = this.context;
    const { id, from, to, task } = packet;
    try {
      const body = attach && Buffer.from(`${jsonText(packet, 2)}\n`);
      const attachments = body ? { packet: { blob: invocation.store.putBlob(body), bytes: body.length } } : undefined;
      invocation.log(type, { id, from, to, task: task ?? undefined, ...details }, { attachments });
    } catch (cause) {
      throw unrecorded(this.pathOf(to), cause);
    }
  }
}

export function idOf(handoff: unknown): string {
  const id = typeof handoff === "string" ? handoff : (handoff as { id?: unknown } | null | undefined)?.id;
  if (typeof id === "string") return id;
  throw new UsageError("A handoff is named by its packet or its id.");
}
