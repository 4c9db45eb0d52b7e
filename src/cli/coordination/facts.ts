import type { CommandDefinition } from "../command.js";

export const factCommands: CommandDefinition[] = [];
