import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { Refusal } from "../../src/base/refusal.js";
import { findProgram, succeeds, toolPath } from "../programs.js";
import { profileArguments } from "./profile.js";
import { askedVersion } from "./version.js";

const USUAL_VERSION = "4.114";

export interface CodeServerOptions {
  /** The profile's folder. */
  home: string;
  vsix: string;
  /** Whoever reaches the server gets a shell, so only a test on a random port goes without a password. */
  password?: string;
  port?: number;
  settings?: Record<string, unknown>;
  /** Lets VS Code ask for trust, as it does for a user. */
  askForTrust?: boolean;
  env?: NodeJS.ProcessEnv;
}

export interface CodeServer {
  /** The address that opens this folder or `.code-workspace` file. */
  urlOf: (path: string) => string;
  stop: () => Promise<void>;
}

/** code-server, which is VS Code served to a browser, installed from conda-forge if there is none. */
export function ensureCodeServer(): string {
  // code-server 4.N serves VS Code 1.N. One that is on PATH may be any version.
  const asked = askedVersion()?.replace(/^1\.(\d+).*/, "4.$1");
  const prefix = toolPath(asked ? `code-server-${asked}` : "code-server");
  const candidates = [...(asked ? [] : ["code-server"]), join(prefix, "bin", "code-server")];
  const find = (): string | undefined => findProgram("FLEETSTATE_CODE_SERVER", candidates);
  const conda = findProgram("FLEETSTATE_CONDA", ["micromamba", "mamba", "conda"]);
  if (!find() && conda) {
    console.log("Installing code-server…");
    succeeds(conda, [
      "create",
      "-y",
      "-q",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      `code-server=${asked ?? USUAL_VERSION}`,
    ]);
  }
  const program = find();
  if (program) return program;
  throw new Refusal(
    "Install micromamba, with which code-server is then installed, or set FLEETSTATE_CODE_SERVER to its path.",
  );
}

/** Installs the extension in a profile and serves VS Code on loopback. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { home, vsix, password, port = 0, settings, askForTrust } = options;
  const program = ensureCodeServer();
  const env = {
    ...process.env,
    ...options.env,
    PASSWORD: password,
    EXTENSIONS_GALLERY: "{}",
    NODE_COMPILE_CACHE: toolPath("compiled"),
    // conda-forge's code-server needs the Node that was installed beside it.
    PATH: dirname(program) + delimiter + process.env.PATH,
  };
  const profile = [...profileArguments(home, settings), "--config", join(home, "config.yaml")];
  await promisify(execFile)(program, [...profile, "--install-extension", vsix, "--force"], { env });

  const flags = ["--auth", password ? "password" : "none", "--bind-addr", `127.0.0.1:${port}`];
  flags.push("--disable-telemetry", "--disable-update-check", "--disable-proxy");
  if (!askForTrust) flags.push("--disable-workspace-trust");
  const server = spawn(program, [...profile, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  const kill = (): void => {
    if (server.pid && server.exitCode === null && server.signalCode === null) process.kill(-server.pid, "SIGKILL");
  };
  process.once("exit", kill);

  const origin = await new Promise<string>((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer): void => {
      output = (output + chunk.toString()).slice(-4000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    exited.then(() => reject(new Refusal(`code-server did not start:\n${output}`)), reject);
  });

  return {
    urlOf: (path) => `${origin}/?${path.endsWith(".code-workspace") ? "workspace" : "folder"}=${encodeURI(path)}`,
    stop: async () => {
      kill();
      process.off("exit", kill);
      await exited;
    },
  };
}
