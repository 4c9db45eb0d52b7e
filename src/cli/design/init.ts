import type { Command } from "commander";
import { likelyName } from "../../base/likely-name.js";
import { SPEC_FILE_NAME } from "../../spec/spec-file.js";
import { templates, writeTemplate } from "../../spec/templates/templates.js";
import type { GlobalOptions } from "../command.js";
import { printJson, printLine, shortPath } from "../output.js";

/** Every command is offered these, and here they would seem to say what to write. */
const STRAY_OPTIONS = ["spec", "name"] as const;

export function init(folder: string, command: Command): void {
  const options = command.optsWithGlobals<GlobalOptions & { template: string }>();
  const template = templates.find(({ name }) => name === options.template);
  if (!template) return command.error(unknownTemplate(options.template));

  const stray = STRAY_OPTIONS.find((name) => options[name] !== undefined);
  if (stray) {
    return command.error(
      `init takes no --${stray}. It writes ${SPEC_FILE_NAME} in the folder that you give, and names the fleet after that folder.`,
    );
  }

  const { specFile, files } = writeTemplate(template, folder);
  if (options.json) return printJson({ spec: shortPath(specFile), files: files.map(shortPath) });
  for (const file of files) printLine(`Wrote ${shortPath(file)}`);

  const there = shortPath(folder) === "." ? "" : ` in ${shortPath(folder)}`;
  const ownsPackage = files.some((file) => file.endsWith("package.json"));
  const start = ownsPackage ? "npm install && npm start" : "npm install zod tsx && npx tsx agents/run.ts";
  printLine(
    Object.keys(template.agents).length > 0
      ? `To run it${there}: fleetstate generate && ${start}`
      : `Add your agents and state, then run${there}: fleetstate generate`,
  );
}

function unknownTemplate(typed: string): string {
  const names = templates.map(({ name }) => name);
  const likely = likelyName(typed, names) ?? names.find((name) => name.startsWith(typed));
  const hint = likely ? ` Did you mean ${likely}?` : "";
  return `There is no template ${JSON.stringify(typed)}.${hint} The templates are: ${names.join(", ")}.`;
}
