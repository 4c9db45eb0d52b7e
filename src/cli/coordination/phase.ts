import type { CommandDefinition } from "../command.js";

export const phaseCommands: CommandDefinition[] = [];
