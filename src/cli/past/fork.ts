import { resolve } from "node:path";
import type { Command } from "commander";
import { countOf } from "../../base/quantities.js";
import { Refusal } from "../../base/refusal.js";
import { forkFleet, IncompleteFork } from "../../fleet/past/fork.js";
import { withPast } from "../../fleet/past/open-past.js";
import { NOW, type Point } from "../../fleet/past/point.js";
import { runOf } from "../../fleet/past/target.js";
import { instantText } from "../../history/replay/unknown-history.js";
import { shellWord } from "../../runtime/typescript/shell-word.js";
import type { GlobalOptions } from "../command.js";
import { printError, printJson, printLine, shortPath } from "../output.js";
import { chosenRun, pointOf, refuseLoneName, subjectOf } from "./asking.js";
import { timeJson } from "./printing.js";

export async function fork(folder: string, command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions & { skipUnknown?: boolean }>();
  const asked = pointOf(command, "at");
  refuseLoneName(command, asked);
  const subject = subjectOf(options);
  const run = chosenRun(options);
  const at: Point = asked ?? (run === undefined || run === runOf(subject) ? NOW : { kind: "run", run });

  const request = {
    folder: resolve(folder),
    at,
    run: at.kind === "now" ? runOf(subject, run) : run,
    skipUnknown: options.skipUnknown,
  };
  const made = await withPast(subject, (past) => forkFleet(past, request)).catch((error: unknown) => {
    throw error instanceof IncompleteFork
      ? new Refusal(`${error.message}\nTo go on without them, add --skip-unknown.`)
      : error;
  });

  if (options.json) return printJson({ ...made, folder: shortPath(made.folder), time: timeJson(made.time) });
  made.caveats.forEach(printError);
  printLine(
    `Forked run ${made.run}, as it was at ${instantText(made.time)}, into ${shortPath(made.folder)}: ${countOf(made.files.length, "file")}.`,
  );
  printLine(`To go on from there, start agents with FLEET_ROOT=${shellWord(made.folder)}`);
}
