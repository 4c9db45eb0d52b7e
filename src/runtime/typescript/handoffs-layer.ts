import { OwnershipError } from "./errors.js";
import { OPERATOR_AGENT } from "./event.js";
import { waitForFolded, watchFolded } from "./folded-source.js";
import type { Handoff, HandoffFilter, HandoffMembers, Handoffs } from "./handoffs-api.js";
import { handoffsIn, type Inbox } from "./handoffs-inbox.js";
import { idOf, Post } from "./handoffs-post.js";
import { Receiver } from "./handoffs-receiver.js";
import { receiversOf, send } from "./handoffs-sender.js";
import type { HandoffsSettings } from "./handoffs-settings.js";
import { cloneJson } from "./json-value.js";
import type { Layer } from "./layer.js";
import { MAX_LINE_BYTES } from "./limits.js";
import { compileSchema, requireValid } from "./schema-validator.js";
import { promised } from "./turns.js";

const validateFilter = compileSchema({
  type: "object",
  properties: { id: { type: "string" }, status: { enum: ["waiting", "taken", "completed", "abandoned"] } },
  additionalProperties: false,
});

export const handoffsLayer: Layer<HandoffsSettings, HandoffMembers> = {
  name: "handoffs",
  open(settings, fleet) {
    // A handle is in one run at a time, so only the last run's inboxes are kept.
    let last: { run: string; folds: Map<string, Inbox> } | undefined;
    return {
      members(context) {
        if (last?.run !== context.run) last = { run: context.run, folds: new Map() };
        const post = new Post(fleet, context, settings, last.folds);
        const receiver = new Receiver(post);
        return {
          handoff: (request) => send(post, receiver.received, request),
          receiveHandoff: receiver.receive,
          handoffs: handoffsOf(post, receiver),
        };
      },
    };
  },
};

function handoffsOf(post: Post, receiver: Receiver): Handoffs {
  const { agent, context } = post;
  const { invocation } = context;
  const receivers = () => [...new Set([agent, ...receiversOf(post)])];
  const inboxes = () => receivers().map((each) => post.inboxOf(each, "whole"));
  const isOwn = ({ from, to }: Pick<Handoff, "from" | "to">) => [from, to, OPERATOR_AGENT].includes(agent);

  function listing(filter: HandoffFilter) {
    invocation.requireOpen();
    requireValid("a filter of handoffs", filter, validateFilter, MAX_LINE_BYTES);
    const fits = ({ id, status }: Handoff) => (filter.id ?? id) === id && (filter.status ?? status) === status;
    const now = () => handoffsIn(inboxes()).filter((handoff) => isOwn(handoff) && fits(handoff));
    return {
      invocation,
      subject: `the handoffs of ${agent}`,
      paths: receivers().map((each) => post.pathOf(each)),
      now,
    };
  }

  return {
    list: (filter = {}) => promised(() => listing(filter).now()),
    read: (handoff) =>
      promised(() => {
        invocation.requireOpen();
        const id = idOf(handoff);
        const [packet] = inboxes().flatMap((inbox) => inbox.all.get(id)?.packet ?? []);
        if (packet && isOwn(packet)) return cloneJson(packet);
        throw new OwnershipError(
          `${agent} has neither sent nor been sent handoff ${id}. Only its two ends may read it.`,
        );
      }),
    complete: (handoff) => receiver.end("complete", handoff),
    release: (handoff, { reason } = {}) => receiver.end("release", handoff, reason),
    watch: ({ includeCurrent, signal, ...filter } = {}) => watchFolded(listing(filter), { includeCurrent, signal }),
    async waitFor(until = {}, { timeoutMs, signal, ...filter } = {}) {
      if (typeof until === "function") return waitForFolded(listing(filter), until, { timeoutMs, signal });
      return waitForFolded(listing({ ...until, ...filter }), (found) => found.length > 0, { timeoutMs, signal });
    },
  };
}
