import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Files, writeFiles } from "../../support/workspace.js";
import type { useVsCode } from "../support/vscode.js";

export type VsCode = ReturnType<typeof useVsCode>;

export function git(cwd: string, ...args: string[]) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  execFileSync("git", [...identity, ...args], { cwd, stdio: "pipe" });
}

export async function closeAll({ workbench }: VsCode) {
  const dirty = workbench.page.locator(".tab.dirty");
  if ((await dirty.count()) > 0) await workbench.run("File: Save All Files");
  await dirty.first().waitFor({ state: "detached" });
  await workbench.run("View: Close All Editor Groups");
  await workbench.activeTab.waitFor({ state: "detached" });
}

/** Leaves the window with no editor open, on these files alone. */
export async function startOver(vscode: VsCode, files: Files) {
  await closeAll(vscode);
  for (const name of readdirSync(vscode.folder))
    if (name !== ".git") rmSync(join(vscode.folder, name), { recursive: true });
  writeFiles(vscode.folder, files);
}
