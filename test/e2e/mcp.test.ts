import { expect, test } from "vitest";
import { MCP_SETTINGS, McpServers } from "../../scripts/vscode/mcp-servers.js";
import { writeFiles } from "../support/workspace.js";
import { useVsCode } from "./support/vscode.js";

const state = { draft: { file: "draft.json", writers: ["writer"], concurrency: "single-writer" } };
const vscode = useVsCode(
  {
    "blog/state-spec.json": { specVersion: 1, name: "blog", agents: { writer: {} }, state },
    "shop/state-spec.json": { specVersion: 1, name: "shop", agents: { clerk: {} } },
    "old/events.jsonl": '{"ts":"2026-03-01T03:00:00Z","agent":"writer","type":"started"}\n',
  },
  { settings: MCP_SETTINGS },
);

test("chat is offered each fleet that has a spec, read-only until a setting names one of its agents", async () => {
  const servers = new McpServers(vscode.workbench);
  const listed = (...labels: string[]) => labels.map((label) => expect.stringContaining(`Fleet State: ${label}`));
  await expect.poll(() => servers.list()).toEqual(listed("blog (read-only)", "shop (read-only)"));

  writeFiles(vscode.folder, { ".vscode/settings.json": { "fleetState.mcp.agent": "writer" } });
  await expect.poll(() => servers.list()).toEqual(listed("blog (as writer)", "shop (read-only)"));
  await servers.start("Fleet State: blog");
  await expect.poll(() => servers.output()).toContain("Discovered 12 tools");
  expect((await servers.list())[0]).toContain("Running");
  await vscode.screenshot("mcp-servers");
});
