// Plain JavaScript, because it runs before anything that could compile TypeScript is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const lockHash = createHash("sha256")
  .update(readFileSync(join(root, "package-lock.json")))
  .digest("hex");
// `npm ci` empties node_modules, so the stamp of another lock file never lingers.
const stamp = join(root, "node_modules", `.installed-${lockHash}`);

if (!existsSync(stamp)) {
  console.log("Installing dependencies…");
  // A global install from a git URL builds here, and hands down its own settings.
  const line = "npm ci --include=dev --ignore-scripts --global=false --prefix .";
  const { status } = spawnSync(line, { cwd: root, stdio: "inherit", shell: true });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, "");
}
