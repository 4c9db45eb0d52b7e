import type { CommandDefinition } from "../command.js";

export const specCommands: CommandDefinition[] = [];
