import { type Command, Option } from "commander";
import type { CommandDefinition, GlobalOptions } from "../command.js";

interface McpOptions extends GlobalOptions {
  agent?: string;
  accessors?: boolean;
}

const mcp: CommandDefinition = (program) =>
  program
    .command("mcp")
    .description("serve the fleet's state, memory and log over MCP, on standard input and output")
    .option("--agent <name>", "act as this agent, with its rights (default: only read what all agents may)")
    .addOption(new Option("--accessors", "serve generated code's recall").hideHelp())
    .action(async (_options: unknown, command: Command) => {
      const options = command.optsWithGlobals<McpOptions>();
      if (options.accessors) return (await import("../../mcp/accessors-server.js")).serveAccessors();
      const [{ serveFleet }, { specOf }] = await Promise.all([
        import("../../mcp/fleet-server.js"),
        import("../spec-of.js"),
      ]);
      const spec = specOf(options).file;
      const run = options.run ?? (process.env.FLEET_RUN_ID || undefined);
      await serveFleet({ loadSpec: () => specOf({ ...options, spec }), agent: options.agent, run });
    });

export const mcpCommands: CommandDefinition[] = [mcp];
