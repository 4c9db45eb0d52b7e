import { visibleText } from "../../base/visible-text.js";
import type { Omission, ValueAddress } from "../../fleet/past/target.js";
import type { Origin } from "../../history/blame/blame-tree.js";
import { unifiedDiff } from "../../history/replay/line-diff.js";
import { instantText } from "../../history/replay/unknown-history.js";

export function diffText(fromLabel: string, toLabel: string, before: string, after: string): string {
  const hunks = unifiedDiff(before, after);
  return hunks.length === 0 ? "" : `${diffHeading(fromLabel, toLabel)}${hunks.join("\n")}\n`;
}

export function diffHeading(fromLabel: string, toLabel: string): string {
  return `--- ${visibleText(fromLabel)}\n+++ ${visibleText(toLabel)}\n`;
}

export function originCells({ rev, agent, run, time }: Origin): string[] {
  return [String(rev ?? "-"), agent, run ?? "-", time === undefined ? "-" : instantText(time)];
}

export function originJson(origin: Partial<Origin>): object {
  const { rev = null, agent = null, run = null, time, op = null, eventId = null } = origin;
  return { rev, agent, run, time: timeJson(time), op, eventId };
}

/** The keys by which every command's JSON says which value it means. */
export function addressJson({ piece, name, file }: Partial<ValueAddress>): object {
  return { piece: piece ?? null, name: name ?? null, file: file ?? null };
}

export function omissionJson(omission: Omission): object {
  return { ...addressJson(omission), reason: omission.reason };
}

export function timeJson(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}
