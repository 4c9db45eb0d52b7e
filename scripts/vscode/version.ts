import { Refusal } from "../../src/base/refusal.js";

/** The VS Code that FLEETSTATE_VSCODE_VERSION asks for, such as 1.99.3, in place of the usual one. */
export function askedVersion(): string | undefined {
  const version = process.env.FLEETSTATE_VSCODE_VERSION || undefined;
  if (version === undefined || /^1\.\d+\.\d+$/.test(version)) return version;
  throw new Refusal(`FLEETSTATE_VSCODE_VERSION is ${version}. Give a whole version of VS Code, such as 1.99.3.`);
}
