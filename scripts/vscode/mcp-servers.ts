import type { Workbench } from "./workbench.js";

/** The test profile switches chat off, and its MCP commands with it. */
export const MCP_SETTINGS = { "chat.disableAIFeatures": false };

/** The MCP servers that VS Code knows, as its own commands show them. */
export class McpServers {
  constructor(private readonly workbench: Workbench) {}

  /** Each server's label and state. The list is left open. */
  async list(): Promise<string[]> {
    await this.workbench.run("MCP: List Servers");
    const { page } = this.workbench;
    await page.locator(".quick-input-list").getByText("Add Server").waitFor();
    const rows = await page.locator(".quick-input-list .monaco-list-row .monaco-icon-label").allInnerTexts();
    return rows
      .map((row) => row.replace(/\s+/g, " ").trim())
      .filter((row) => row.startsWith("Fleet State"))
      .sort();
  }

  async start(label: string): Promise<void> {
    await this.list();
    await this.workbench.pick(label);
    await this.workbench.pick("Start Server");
  }

  /** What the Output panel shows, which starting a server opens. */
  async output(): Promise<string> {
    const lines = await this.workbench.page.locator(".output-view .view-line").allInnerTexts();
    return lines.join("\n").replaceAll("\u00a0", " ");
  }
}
