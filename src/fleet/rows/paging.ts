import { countOf } from "../../base/quantities.js";
import type { Address, Row } from "./row.js";

/** No row has more children than this. A longer list is cut into groups, and those into groups in turn. */
const PAGE_SIZE = 100;

export interface Pager<Item> {
  row: (item: Item) => Row;
  /** Stands for an item in the label of a group that begins or ends with it. */
  name: (item: Item) => string;
  /** What a group shows of its items. */
  group?: (items: readonly Item[]) => Partial<Row>;
}

/** The rows under `parent`, which is a list's owner or one of its groups. Only those rows are built. */
export function pagedRows<Item>(parent: Address, items: readonly Item[], pager: Pager<Item>): Row[] {
  const { start: first, size: span } = parent.page ?? { start: 0, size: items.length };
  const end = Math.min(items.length, first + span);
  if (span <= PAGE_SIZE) return items.slice(first, end).map(pager.row);

  let size = PAGE_SIZE;
  while (size * PAGE_SIZE < span) size *= PAGE_SIZE;
  const groups: Row[] = [];
  for (let start = first; start < end; start += size) {
    const members = items.slice(start, start + size);
    const names = new Set([...members.slice(0, 1), ...members.slice(-1)].map(pager.name));
    groups.push({
      address: { ...parent, page: { start, size } },
      label: [...names].join(" … "),
      facts: [],
      details: [`${countOf(members.length, "entry", "entries")} of ${items.length.toLocaleString("en-US")}`],
      icon: "list-flat",
      children: "folded",
      ...pager.group?.(members),
    });
  }
  return groups;
}
