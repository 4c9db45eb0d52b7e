import { Refusal } from "../../base/refusal.js";

/** History cannot tell what was asked. The message says from where it is unknown. */
export class UnknownHistory extends Refusal {
  override name = "UnknownHistory";
}

/** What `read` gives, or why history cannot tell. */
export function orUnknown<T>(read: () => T): T | UnknownHistory {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnknownHistory) return error;
    throw error;
  }
}

/** `revision 4`, `revisions 4 to 9`. */
export function revisionsText(first: number, last: number): string {
  return first === last ? `revision ${first}` : `revisions ${first} to ${last}`;
}

/** A time as the log writes it. */
export function instantText(time: number | undefined): string {
  return time !== undefined && Number.isFinite(time) ? new Date(time).toISOString() : "an unknown time";
}
