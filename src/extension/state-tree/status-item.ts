import * as vscode from "vscode";
import { cutText } from "../../base/cut-text.js";
import { countOf } from "../../base/quantities.js";
import type { Fleet } from "../../fleet/fleet.js";
import type { PhaseState } from "../../fleet/state/coordination-state.js";
import type { Invocation } from "../../fleet/state/snapshot.js";
import type { StateSummary } from "../../fleet/state/summary.js";
import { inertText } from "../notify.js";

const LINES_A_FLEET = 6;
const LONGEST_ERROR = 120;

export function createStatusItem(): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem("fleetState.status", vscode.StatusBarAlignment.Left);
  item.name = "Fleet State";
  return item;
}

/** One item for all the fleets of the window. It is hidden while there are none. */
export function updateStatusItem(
  item: vscode.StatusBarItem,
  fleets: readonly Fleet[],
  summaries: ReadonlyMap<string, StateSummary>,
): void {
  if (summaries.size === 0) {
    item.text = "";
    return item.hide();
  }
  const running = [...summaries.values()].flatMap((summary) => summary.running).length;
  const failed = [...summaries.values()].flatMap((summary) => summary.failures).length;
  const activity = running > 0 ? `${running} running` : "Fleet idle";
  const conflicts = [...summaries.values()].reduce((sum, summary) => sum + summary.conflicts, 0);
  // There is room for one phase: that of the fleet which moved last.
  const [fleetId, { phase } = {}] =
    [...summaries]
      .filter(([, { phase }]) => phase)
      .sort(([, a], [, b]) => (b.phase!.since ?? 0) - (a.phase!.since ?? 0))[0] ?? [];
  // A narrow window cuts off the end, so failures stand early.
  const text = [
    `$(layers) ${activity}`,
    ...(failed > 0 ? [`$(error) ${failed} failed`] : []),
    ...(phase ? [`$(milestone) ${inertText(phase.name)}`] : []),
    ...(conflicts > 0 ? [`$(warning) ${countOf(conflicts, "conflict")}`] : []),
  ].join(" ");
  const tooltip = fleets.flatMap((fleet) => linesOf(fleet, summaries.get(fleet.id))).join("\n");
  // Any assignment redraws the item, which closes its tooltip.
  if (item.text === text && item.tooltip === tooltip) return;
  item.text = text;
  item.tooltip = tooltip;
  item.command = phase
    ? { title: "Show Phase", command: "fleetState.showPhase", arguments: [{ fleetId }] }
    : "fleetState.showState";
  item.backgroundColor = failed > 0 ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  item.accessibilityInformation = {
    label: [
      `Fleet State: ${countOf(running, "agent")} running`,
      countOf(failed, "failure"),
      ...(phase ? [`phase ${inertText(phase.name)}`] : []),
      ...(conflicts > 0 ? [countOf(conflicts, "conflict")] : []),
    ].join(", "),
  };
  item.show();
}

function linesOf(fleet: Fleet, summary: StateSummary | undefined): string[] {
  const invocations = [...(summary?.failures ?? []), ...(summary?.running ?? [])];
  const lines = invocations.slice(0, LINES_A_FLEET).map(invocationText);
  if (invocations.length > lines.length) lines.push(`and ${invocations.length - lines.length} more`);
  if (lines.length === 0) lines.push("no agent is running");
  if (summary?.phase) lines.unshift(phaseText(summary.phase));
  return lines.map((line) => inertText(`${fleet.name}: ${line}`));
}

function phaseText({ name, moves }: PhaseState): string {
  const way = moves.slice(-LINES_A_FLEET).map(({ from }) => `${from} → `);
  return `phase ${moves.length > way.length ? "… → " : ""}${way.join("")}${name}`;
}

function invocationText({ agent, status, error }: Invocation): string {
  if (status === "running") return `${agent} is running`;
  if (status === "lost") return `${agent} stopped without logging an end`;
  return `${agent} failed${error ? `: ${cutText(error, LONGEST_ERROR)}` : ""}`;
}
