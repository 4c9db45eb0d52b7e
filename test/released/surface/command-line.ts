import type { Command } from "commander";
import type { Surface } from "./surface.js";

/** Adds a command's flags and arguments, and those of all its subcommands. */
export function addCommand(surface: Surface, path: string, command: Command): void {
  surface.has(path, "--help");
  for (const { long, short, required, mandatory, argChoices = [] } of command.options) {
    const value = required ? "=VALUE" : "";
    surface.has(path, ...[long, short].flatMap((flag) => (flag ? [flag + value] : [])));
    surface.has(`${path} ${long}`, ...argChoices);
    if (mandatory) surface.needs(path, `${long}`);
  }
  command.registeredArguments.forEach(({ required, variadic }, index) => {
    surface.has(path, `$${index + 1}`, ...(variadic ? ["$…"] : []));
    if (required) surface.needs(path, `$${index + 1}`);
  });
  for (const child of command.commands) addCommand(surface, `${path} ${child.name()}`, child);
}
