import type { CommandDefinition } from "../command.js";

export const historyCommands: CommandDefinition[] = [];
