import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "git.openRepositoryInParentFolders": "never",
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
};

/** Makes `home` a VS Code profile apart from the user's own, and gives the arguments that select it. */
export function profileArguments(home: string, settings: Record<string, unknown> = {}): string[] {
  const user = join(home, "data", "User");
  mkdirSync(user, { recursive: true });
  const file = join(user, "settings.json");
  if (!existsSync(file)) writeFileSync(file, JSON.stringify({ ...SETTINGS, ...settings }, null, 2));
  return ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
}
