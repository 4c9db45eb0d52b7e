import { countOf } from "../../base/quantities.js";
import { quoteValue } from "../../log/query/edit-query.js";
import type { Coordination } from "../state/coordination-state.js";
import { clipped } from "../views/stretch.js";
import { pagedRows } from "./paging.js";
import type { Address, Row, Summary, View } from "./row.js";
import { agoText, timeText } from "./wording.js";

type Listed = NonNullable<Coordination["handoffs"]>[number];

const ICONS = {
  abandoned: "error",
  returned: "debug-disconnect",
  waiting: "mail",
  taken: "mail-read",
  completed: "pass",
};

export function handoffsFacts(_view: View, { handoffs }: Coordination): Summary | undefined {
  if (!handoffs) return undefined;
  const facts = Object.keys(ICONS).flatMap((standing) => {
    const count = handoffs.filter((handoff) => standingOf(handoff) === standing).length;
    return count > 0 ? [`${count.toLocaleString("en-US")} ${standing}`] : [];
  });
  const details = ["The handoffs of this run. Each opens what its receiver was given."];
  if (handoffs.length === 0) return { facts: ["none yet"], details };
  return { facts, details, children: "folded", mark: handoffs.some(isAbandoned) ? "warning" : undefined };
}

/** The oldest first, so that a new one moves no other. */
export function handoffRows({ snapshot: { coordination }, now }: View, parent: Address): Row[] {
  const { handoffs = [], run = "" } = coordination ?? {};
  const nameOf = ({ from, to }: Listed): string => `${from} → ${to}`;
  const row = (handoff: Listed): Row => {
    const { id, directive, time, deliveries, reason, task } = handoff;
    return {
      address: { kind: "handoff", name: id },
      label: nameOf(handoff),
      facts: [standingOf(handoff), clipped(directive, 80), agoText(Date.parse(time), now)],
      details: [
        clipped(directive, 600),
        `Sent ${timeText(Date.parse(time))}${task === null ? "" : `, for ${task}`}`,
        ...(deliveries > 1 ? [`Delivered ${countOf(deliveries, "time")}`] : []),
        ...(handoff.expired ? ["Its receiver died, so the next receiver gets it."] : []),
        ...(reason ? [`It last came back because: ${clipped(reason)}`] : []),
      ],
      icon: ICONS[standingOf(handoff)],
      mark: isAbandoned(handoff) ? "warning" : undefined,
      query: `type:handoff* payload.id:${quoteValue(id)}`,
      request: { id, run },
    };
  };
  return pagedRows(parent, handoffs, { row, name: ({ time }) => new Date(time).toLocaleTimeString() });
}

function standingOf({ status, expired }: Listed): keyof typeof ICONS {
  return expired ? "returned" : status;
}

function isAbandoned({ status }: Listed): boolean {
  return status === "abandoned";
}
