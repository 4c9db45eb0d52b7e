import { OwnershipError, WaitTimeoutError } from "./errors.js";
import { waitForFolded } from "./folded-source.js";
import type { Packet, ReceivedPacket, ReceiveOptions } from "./handoffs-api.js";
import { HandoffLostError } from "./handoffs-errors.js";
import type { Inbox, Posted } from "./handoffs-inbox.js";
import { idOf, type Post } from "./handoffs-post.js";
import { cloneJson } from "./json-value.js";
import { keptNote } from "./note.js";
import { letOthersRun } from "./turns.js";

const EVENTS = { complete: "handoff_completed", release: "handoff_released", abandon: "handoff_abandoned" };

/** One invocation's side of its agent's inbox. It takes no lock: it appends, and then reads whose line came first. */
export class Receiver {
  /** The last packet that it received for each task, in the order in which they came. */
  readonly received = new Map<string | null, Packet>();
  private readonly post: Post;
  private readonly deliveries = new Map<string, number>();

  constructor(post: Post) {
    this.post = post;
  }

  readonly receive = async ({ timeoutMs = 0, signal }: ReceiveOptions = {}): Promise<ReceivedPacket | null> => {
    const { agent, context, fleet, settings } = this.post;
    const { invocation } = context;
    await letOthersRun();
    invocation.requireOpen();
    signal?.throwIfAborted();
    if (!settings.routes.some(({ to }) => to.includes(agent))) {
      throw new OwnershipError(`${agent} may not receive a handoff: none of the spec's handoffs.routes leads to it.`);
    }
    if (timeoutMs === 0) return this.take();

    let packet: ReceivedPacket | null = null;
    // A holder's death changes no file.
    const everyMs = fleet.manifest.locks.leaseMs / 2;
    const changes = { invocation, subject: "a handoff", paths: [this.post.pathOf(agent)], everyMs, now: () => null };
    try {
      await waitForFolded(changes, () => (packet = this.take()), { timeoutMs, signal });
    } catch (error) {
      if (!(error instanceof WaitTimeoutError)) throw error;
    }
    return packet;
  };

  async end(op: "complete" | "release", handoff: unknown, reason?: string): Promise<void> {
    this.post.context.invocation.requireOpen();
    const id = idOf(handoff);
    if (!this.endOwn(op, id, keptNote(reason) ?? undefined)) {
      throw new HandoffLostError(
        `This invocation of ${this.post.agent} does not hold handoff ${id}. ` +
          "It never took it, has ended it, or was taken for dead, so another may have it.",
      );
    }
    await letOthersRun();
  }

  private inbox(): Inbox {
    return this.post.inboxOf(this.post.agent, "unended");
  }

  private take(): ReceivedPacket | null {
    const { agent, context, fleet } = this.post;
    const me = context.invocation.author.invocation;
    const inbox = this.inbox();
    for (const [holder, held] of [...inbox.held]) {
      if (holder === me || fleet.store.isAlive(holder)) continue;
      const lost = [...held].map(({ id, deliveries }) => ({ id, deliveries }));
      for (const { id, deliveries } of lost) this.endDelivery("release", id, deliveries, "Its receiver stopped.");
    }
    for (let posted = inbox.next; posted?.packet; posted = inbox.next) {
      const { id, packet } = posted;
      const delivery = posted.deliveries + 1;
      this.post.append(agent, { op: "take", id, delivery, resume: inbox.resume });
      if (this.inbox().all.get(id)?.holder !== me) continue;
      this.post.log("handoff_received", packet, { delivery }, true);
      this.hold(packet, delivery);
      return { ...cloneJson(packet), delivery };
    }
    return null;
  }

  private hold(packet: Packet, delivery: number): void {
    const { context, fleet } = this.post;
    if (this.received.size === 0) {
      fleet.store.keepAlive(context.invocation.author.invocation);
      context.beforeEnd(async (ending) => {
        for (const id of [...this.deliveries.keys()]) {
          if (ending === "completed") this.endOwn("complete", id);
          else this.endOwn("release", id, "Its receiver failed.");
          await letOthersRun();
        }
      });
    }
    this.deliveries.set(packet.id, delivery);
    this.received.delete(packet.task);
    this.received.set(packet.task, packet);
  }

  private endOwn(op: "complete" | "release", id: string, reason?: string): boolean {
    const delivery = this.deliveries.get(id);
    const ended = delivery !== undefined && this.endDelivery(op, id, delivery, reason);
    this.deliveries.delete(id);
    return ended;
  }

  /** False if somebody else ended that delivery first. */
  private endDelivery(wanted: "complete" | "release", id: string, delivery: number, reason?: string): boolean {
    const { agent, context, settings } = this.post;
    const inbox = this.inbox();
    const { status, deliveries, packet }: Partial<Posted> = inbox.all.get(id) ?? {};
    if (status !== "taken" || deliveries !== delivery || !packet) return false;
    const op = wanted === "release" && delivery >= settings.maxDeliveries ? "abandon" : wanted;
    this.post.append(agent, { op, id, delivery, reason, resume: inbox.resume });
    if (this.inbox().all.get(id)?.endedBy[delivery - 1] !== context.invocation.author.invocation) return false;
    this.post.log(EVENTS[op], packet, { delivery });
    return true;
  }
}
