import type { CommandDefinition } from "../command.js";

export const handoffCommands: CommandDefinition[] = [];
