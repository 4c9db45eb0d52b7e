import type { CommandDefinition } from "../command.js";

export const memoryCommands: CommandDefinition[] = [];
