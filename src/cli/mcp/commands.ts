import type { CommandDefinition } from "../command.js";

export const mcpCommands: CommandDefinition[] = [];
