import type { CommandDefinition } from "../command.js";

export const designCommands: CommandDefinition[] = [];
