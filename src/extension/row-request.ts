import type { Row } from "../fleet/rows/row.js";

/** A command gets its request outright, or from a menu inside a row of the tree. */
export type Argument<Request> = (Request & { fleetId?: string; row?: Row }) | undefined;

export function requestOf<Request>(argument: Argument<Request>): Partial<Request> {
  return (argument?.row ? { fleetId: argument.fleetId, ...argument.row.request } : { ...argument }) as Partial<Request>;
}
