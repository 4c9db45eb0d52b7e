// `npm install --global GIT_URL` builds in a temporary clone by a second npm, which inherits `--global` and so puts a
// link to that clone where the package is about to be unpacked. The clone is then deleted, and the package with it.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const clone = realpathSync(join(import.meta.dirname, ".."));
const { npm_config_global_prefix: prefix, npm_package_name: name, _PACOTE_NO_PREPARE_: inSecondNpm } = process.env;

if (prefix && name && !inSecondNpm && basename(clone).startsWith("git-clone")) {
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (existsSync(installed) && realpathSync(installed) === clone) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
