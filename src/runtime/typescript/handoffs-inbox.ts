import { contentHash } from "./content-hash.js";
import type { Handoff, Packet } from "./handoffs-api.js";
import { HANDOFFS_FORMAT } from "./handoffs-settings.js";
import { RecordFollower } from "./record-follower.js";
import type { RecordFile } from "./record-lines.js";
import type { Store } from "./store.js";

const FIRST_LOOK_BYTES = 16 * 1024;

/** One line of an inbox. */
export interface InboxOperation {
  op: "send" | "take" | "complete" | "release" | "abandon";
  id: string;
  packet?: Packet;
  /** Which delivery it begins or ends. Of two operations on one delivery, the first in the file counts. */
  delivery?: number;
  reason?: string;
  /** Every handoff that was sent before this one had ended. */
  resume?: string;
  invocation: string;
  time: string;
}

export interface Posted extends Pick<Handoff, "id" | "status" | "deliveries" | "holder" | "reason"> {
  /** A receiver lets go of it once the handoff has ended. */
  packet: Packet | undefined;
  /** The invocation that ended each delivery. */
  endedBy: string[];
}

/** An agent's name may be no file name, or differ from another only in case. */
export function inboxName(agent: string): string {
  const plain = agent.replace(/[^A-Za-z0-9_-]+/g, "_").toLowerCase();
  return plain === agent ? agent : `${plain}~${contentHash(agent).slice(0, 8)}`;
}

/** The fold of one receiver's file. Unless it is `whole`, it begins at the oldest handoff that has not ended. */
export class Inbox {
  readonly path: string;
  readonly all = new Map<string, Posted>();
  /** By the invocation that holds them. */
  readonly held = new Map<string, Set<Posted>>();
  private readonly open = new Set<Posted>();
  private readonly untaken = new Set<Posted>();
  private readonly returned = new Set<Posted>();
  private readonly follower: RecordFollower<InboxOperation>;
  private readonly whole: boolean;
  private hasBegun = false;
  private newest: string | undefined;

  constructor(store: Pick<Store, "readFrom">, file: Omit<RecordFile, "format">, whole: boolean) {
    this.path = file.path;
    this.follower = new RecordFollower(store, { ...file, format: HANDOFFS_FORMAT });
    this.whole = whole;
  }

  /** One that has come back goes first. */
  get next(): Posted | undefined {
    return firstOf(this.returned) ?? firstOf(this.untaken);
  }

  /** Where a later reader may begin. */
  get resume(): string | undefined {
    return firstOf(this.open)?.id ?? this.newest;
  }

  catchUp(): { reset: boolean; changed: boolean } {
    const { reset, records } = this.hasBegun || this.whole ? this.follower.next() : this.unended();
    this.hasBegun = true;
    if (reset) {
      for (const each of [this.all, this.held, this.open, this.untaken, this.returned]) each.clear();
      this.newest = undefined;
    }
    for (const operation of records) this.apply(operation);
    return { reset, changed: reset || records.length > 0 };
  }

  /** Looks further and further back, until it has the handoff at which the last receiver said to resume. */
  private unended(): { reset: boolean; records: InboxOperation[] } {
    for (let bytes = FIRST_LOOK_BYTES; ; bytes *= 4) {
      const { records, isWhole } = this.follower.last(bytes);
      const resume = records.flatMap((operation) => operation.resume ?? []).at(-1);
      if (isWhole || records.some(({ op, id }) => op === "send" && id === resume)) return { reset: false, records };
    }
  }

  private apply(operation: InboxOperation): void {
    const { op, id, packet, delivery, invocation } = operation;
    const posted = this.all.get(id);
    if (op === "send" && !posted) {
      const sent: Posted = { id, packet, status: "waiting", deliveries: 0, holder: null, reason: null, endedBy: [] };
      this.all.set(id, sent);
      this.open.add(sent);
      this.untaken.add(sent);
      this.newest = id;
    } else if (op === "take" && posted?.status === "waiting" && delivery === posted.deliveries + 1) {
      this.untaken.delete(posted);
      this.returned.delete(posted);
      Object.assign(posted, { status: "taken", deliveries: delivery, holder: invocation });
      this.held.set(invocation, (this.held.get(invocation) ?? new Set<Posted>()).add(posted));
    } else if (op !== "send" && op !== "take" && posted?.status === "taken" && delivery === posted.deliveries) {
      this.endDelivery(posted, operation);
    }
  }

  private endDelivery(posted: Posted, { op, reason, invocation }: InboxOperation): void {
    const holder = posted.holder ?? "";
    this.held.get(holder)?.delete(posted);
    if (this.held.get(holder)?.size === 0) this.held.delete(holder);
    posted.endedBy.push(invocation);
    posted.status = op === "complete" ? "completed" : op === "release" ? "waiting" : "abandoned";
    if (op !== "complete") Object.assign(posted, { holder: null, reason: reason ?? null });
    if (op === "release") return void this.returned.add(posted);
    this.open.delete(posted);
    if (!this.whole) posted.packet = undefined;
  }
}

/** The handoffs of some whole inboxes, oldest first. */
export function handoffsIn(inboxes: Iterable<Inbox>): Handoff[] {
  const handoffs = [...inboxes].flatMap((inbox) =>
    [...inbox.all.values()].flatMap(({ id, packet, status, deliveries, holder, reason }) => {
      if (!packet) return [];
      const { from, to, time, task, directive } = packet;
      return { id, from, to, time, task, directive, status, deliveries, holder, reason };
    }),
  );
  return handoffs.sort((a, b) => (a.time < b.time ? -1 : Number(a.time > b.time)));
}

function firstOf<T>(items: Set<T>): T | undefined {
  for (const item of items) return item;
  return undefined;
}
