import type { CommandDefinition } from "../command.js";

export const generateCommands: CommandDefinition[] = [];
