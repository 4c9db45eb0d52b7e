import { visibleJson } from "../../base/visible-text.js";
import { draftSpec } from "../../fleet/infer/draft-spec.js";
import type { GlobalOptions } from "../command.js";
import { printError, printJson } from "../output.js";
import { rootOption } from "../spec-of.js";

export async function infer(folder: string | undefined, options: GlobalOptions): Promise<void> {
  const { spec, text, notes } = await draftSpec(folder ?? rootOption(options) ?? ".");
  if (options.json) printJson(spec);
  else process.stdout.write(visibleJson(text));
  notes.forEach(printError);
}
