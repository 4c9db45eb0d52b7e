import type { LogEvent } from "../dialect/log-event.js";
import type { TimelineHandoff, TimelinePoint } from "../timeline-types.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { valueAt } from "../records/parse-json.js";
import { shortLine } from "../view/summary.js";

type Outcome = TimelineHandoff["outcome"];
type End = Pick<TimelineHandoff, "id" | "from" | "to" | "task" | "packet"> & { point: TimelinePoint };

interface Story {
  send?: End;
  /** By delivery. */
  receipts: Map<number, End>;
  endings: Map<number, Outcome>;
}

const OUTCOMES = new Map<string | undefined, Outcome>([
  ["handoff", "waiting"],
  ["handoff_received", "taken"],
  ["handoff_completed", "completed"],
  ["handoff_released", "released"],
  ["handoff_abandoned", "abandoned"],
]);

/** Joins the events of each handoff by its id, in any order: a quick receiver logs before the sender does. */
export class HandoffDeliveries {
  private readonly stories = new Map<string, Story>();

  /** Whether the event is a send or a receipt, and so is drawn at `point`. */
  add({ type, payload, record }: LogEvent, point: TimelinePoint): boolean {
    const outcome = OUTCOMES.get(type);
    if (!outcome || !isObject(payload)) return false;
    const { id, from, to, task } = payload;
    if (typeof id !== "string" || typeof from !== "string" || typeof to !== "string") return false;
    const delivery = typeof payload.delivery === "number" ? payload.delivery : 1;
    const story: Story = this.stories.get(id) ?? { receipts: new Map(), endings: new Map() };
    this.stories.set(id, story);
    if (outcome !== "waiting" && outcome !== "taken") {
      story.endings.set(delivery, outcome);
      return false;
    }

    const blob = valueAt(record, "attachments.packet.blob");
    const end = {
      id: shortLine(id),
      from: shortLine(from),
      to: shortLine(to),
      task: typeof task === "string" ? shortLine(task) : null,
      packet: typeof blob === "string" ? shortLine(blob) : null,
      point,
    };
    if (outcome === "waiting") story.send = end;
    else story.receipts.set(delivery, end);
    return true;
  }

  all(): TimelineHandoff[] {
    return [...this.stories.values()].flatMap(({ send: sent, receipts, endings }): TimelineHandoff[] => {
      if (sent && receipts.size === 0) {
        const { point, ...handoff } = sent;
        // A receiver that is killed as it takes a handoff logs no receipt, but the next one logs the ending.
        const outcome = [...endings.values()].at(-1) ?? "waiting";
        return [{ ...handoff, delivery: 0, outcome, send: point, receipt: null }];
      }
      return [...receipts].map(([delivery, { point, ...handoff }]) => {
        const outcome = endings.get(delivery) ?? (receipts.has(delivery + 1) ? "released" : "taken");
        return { ...handoff, delivery, outcome, send: sent?.point ?? null, receipt: point };
      });
    });
  }
}
