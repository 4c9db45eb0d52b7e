import { movePhase, readPhase } from "../../fleet/coordination/phases.js";
import type { RunPlace } from "../../fleet/coordination/run-place.js";
import type { GlobalOptions } from "../command.js";
import { printJson, printLine } from "../output.js";
import { placeOf } from "../place-of.js";

export function showPhase(options: GlobalOptions): void {
  printPhase(placeOf(options), options);
}

export async function changePhase(
  to: string,
  options: GlobalOptions & { from?: string; note?: string },
): Promise<void> {
  const place = placeOf(options);
  await movePhase(place, to, options);
  printPhase(place, options);
}

function printPhase(place: RunPlace, { json }: GlobalOptions): void {
  const { phase, since, agent, note, moves } = readPhase(place);
  if (json) return printJson({ run: place.run, phase, since, agent, note, moves });
  printLine(`Run ${place.run} is in the phase ${phase}.`);
  if (agent !== null) {
    printLine(`${agent} moved it there${since === null ? "" : ` at ${since}`}${note === null ? "." : `: ${note}`}`);
  }
  for (const { to, by } of moves) printLine(`  -> ${to}, by ${by.join(", ") || "a person"}`);
  if (moves.length === 0) printLine("It is final.");
}
