import type { CommandDefinition } from "../command.js";

export const logCommands: CommandDefinition[] = [];
