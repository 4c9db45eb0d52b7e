import type { CommandDefinition } from "../command.js";

export const lockCommands: CommandDefinition[] = [];
