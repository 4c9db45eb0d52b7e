import { dirname } from "node:path";
import * as vscode from "vscode";
import { packagePath } from "../../base/package-path.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import type { Feature } from "../feature.js";
import { inertText } from "../notify.js";

const SETTINGS = "fleetState.mcp";
/** The server must see the fleet that the tree shows, whatever the shell that VS Code was started from had set. */
const ENV = { ELECTRON_RUN_AS_NODE: "1", FLEET_ROOT: null, FLEET_RUN_ID: null };

/** Offers VS Code's chat one `fleetstate mcp` for each fleet that has a spec. */
export const mcp: Feature = ({ fleets }) => {
  if (!hostsMcpServers()) return [];
  const changed = new vscode.EventEmitter<void>();
  return [
    changed,
    fleets.onDidChange(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTINGS) && changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider("fleetState.mcp", {
      onDidChangeMcpServerDefinitions: changed.event,
      async provideMcpServerDefinitions() {
        await fleets.ready;
        const specs = vscode.workspace.isTrusted ? fleets.all.flatMap(({ loaded }) => loaded ?? []) : [];
        return specs.map((loaded) => definitionOf(loaded, specs));
      },
    }),
  ];
};

/** Before 1.101 the API is missing, or a proposal that extensions may not call. Some forks lack it later too. */
function hostsMcpServers(): boolean {
  const isRecent = vscode.version.localeCompare("1.101", "en", { numeric: true }) >= 0;
  return isRecent && "registerMcpServerDefinitionProvider" in vscode.lm;
}

function definitionOf({ file, spec }: LoadedSpec, all: readonly LoadedSpec[]): vscode.McpStdioServerDefinition {
  const agent = vscode.workspace.getConfiguration(SETTINGS, vscode.Uri.file(file)).get("agent", "");
  const acts = Object.hasOwn(spec.agents, agent);
  // VS Code tells servers apart by their labels.
  const hasNamesake = all.some((other) => other.file !== file && other.spec.name === spec.name);
  const place = hasNamesake ? `, ${vscode.workspace.asRelativePath(file)}` : "";
  const label = inertText(`Fleet State: ${spec.name} (${acts ? `as ${agent}` : "read-only"}${place})`);
  const args = [packagePath("dist", "cli.js"), "mcp", `--spec=${file}`, ...(acts ? [`--agent=${agent}`] : [])];
  // VS Code remembers a stopped server's tools until its version changes.
  const version = contentHash(JSON.stringify(spec)).slice(0, 12);
  const definition = new vscode.McpStdioServerDefinition(label, process.execPath, args, ENV, version);
  definition.cwd = vscode.Uri.file(dirname(file));
  return definition;
}
