import type { Command } from "commander";
import { Refusal } from "../../base/refusal.js";
import { visibleJson, visibleText } from "../../base/visible-text.js";
import { withPast } from "../../fleet/past/open-past.js";
import { pointText } from "../../fleet/past/point.js";
import { targetOf, type Target } from "../../fleet/past/target.js";
import { displayText, jsonTextOf, valueAt } from "../../fleet/past/value-at.js";
import type { GlobalOptions } from "../command.js";
import { printError, printText } from "../output.js";
import { defaultPoint, pointOf, selectorOf, subjectOf } from "./asking.js";

/** Standard output holds the value alone. What qualifies it goes to standard error. */
export async function printState(piece: string, command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions & { raw?: boolean }>();
  if (options.raw && options.json) command.error("error: give --raw or --json, not both");
  const asked = pointOf(command, "at");
  await withPast(subjectOf(options), (past) => {
    const selector = selectorOf(piece, past, options);
    const target = targetOf(past, selector);
    const point = asked ?? defaultPoint(past, target, options);
    const { bytes: stored, write, caveats } = valueAt(past, target, point, selector.run);
    const none =
      point.kind === "now" ? `${target.label} has no value` : `${target.label} had no value at ${pointText(point)}`;
    const bytes = stored ?? initialOf(target);
    if (!bytes) throw new Refusal(`${none}${write ? `: ${write.agent} removed it in revision ${write.rev}` : ""}.`);

    if (!stored && bytes.length > 0) printError(`${none}. This is its initial one, which readers get.`);
    if (write?.status === "partial")
      printError(visibleText(`${write.agent} wrote this as partial${write.note ? `: ${write.note}` : "."}`));
    caveats.forEach(printError);
    if (options.raw) process.stdout.write(bytes);
    else if (options.json) process.stdout.write(`${visibleJson(jsonTextOf(target, bytes))}\n`);
    else printText(displayText(target, bytes));
  });
}

function initialOf({ piece, format }: Target): Buffer | undefined {
  const initial: unknown = piece?.initial === undefined ? undefined : JSON.parse(piece.initial);
  if (format === "records") {
    return Buffer.from((Array.isArray(initial) ? initial : []).map((record) => `${JSON.stringify(record)}\n`).join(""));
  }
  if (piece?.initial === undefined) return undefined;
  return Buffer.from(format === "text" ? String(initial) : piece.initial);
}
