import type { CommandDefinition } from "../command.js";

export const taskCommands: CommandDefinition[] = [];
