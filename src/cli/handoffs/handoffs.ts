import { Refusal } from "../../base/refusal.js";
import { HandoffsReader, type ShownHandoff } from "../../fleet/coordination/handoffs.js";
import type { GlobalOptions } from "../command.js";
import { cellText, printColumns, printError, printJson, printLine, printText, reportUnread } from "../output.js";
import { placeOf } from "../place-of.js";

const SHOWN_ID = 8;

export function showHandoffs(id: string | undefined, options: GlobalOptions & { status?: string }): void {
  const { manifest, root, run } = placeOf(options);
  const reader = new HandoffsReader(manifest, root, run);
  reader.refresh();
  reportUnread(reader.problems);

  const handoffs = reader.list().filter(({ status }) => (options.status ?? status) === status);
  if (id === undefined) return options.json ? printJson({ run, handoffs }) : printList(handoffs, run);

  const [handoff, ...others] = handoffs.filter((each) => each.id.startsWith(id));
  const packet = handoff && reader.packet(handoff.id);
  if (!packet) throw new Refusal(`Run ${run} has no handoff ${id}. For another run, add --run.`);
  if (others.length > 0) throw new Refusal(`${others.length + 1} handoffs begin with ${id}. Give more of the id.`);
  if (options.json) return printJson({ handoff, packet });
  printText(packet.text);
  for (const { kind, name, how } of packet.leftOut) printError(`The budget ${how} the ${kind}: ${name}`);
  for (const note of packet.notes) printError(note);
}

function printList(handoffs: ShownHandoff[], run: string): void {
  if (handoffs.length === 0) return printLine(`No handoffs in run ${run}.`);
  const rows = handoffs.map(({ id, time, from, to, status, expired, deliveries, directive }) => {
    const standing = expired ? "holder dead" : status;
    return [id.slice(0, SHOWN_ID), time, from, to, standing, String(deliveries), cellText(directive)];
  });
  printColumns([["ID", "TIME", "FROM", "TO", "STATUS", "DELIVERIES", "DIRECTIVE"], ...rows]);
}
