import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "playwright-core";
import { LogPanel } from "../../scripts/vscode/log-panel.js";
import type { Workbench } from "../../scripts/vscode/workbench.js";
import { packagePath } from "../../src/base/package-path.js";
import { generatedLog, type LogDialect } from "../log/generate-log.js";

export interface StageOptions {
  home: string;
  workspace: string;
  cache: string;
  quick: boolean;
}

export interface BigLog {
  path: string;
  events: number;
  dialect: LogDialect;
  title: string;
}

const VSCE = packagePath("node_modules", "@vscode", "vsce", "vsce");
const INDEXING_PATIENCE_MS = 600_000;

/** A window with the panel open, and with a second extension that sees what only an extension can. */
export class Stage {
  private constructor(
    readonly workbench: Workbench,
    readonly options: StageOptions,
  ) {}

  static async set(workbench: Workbench, options: StageOptions): Promise<Stage> {
    const stage = new Stage(workbench, options);
    await workbench.page.addInitScript({ path: join(import.meta.dirname, "stopwatch.js") });
    await LogPanel.show(workbench);

    const vsix = join(options.workspace, "probe.vsix");
    const lenient = ["--allow-missing-repository", "--allow-star-activation", "--skip-license", "--no-dependencies"];
    execFileSync(process.execPath, [VSCE, "package", ...lenient, "--out", vsix], {
      cwd: join(import.meta.dirname, "probe"),
    });
    await workbench.page.getByRole("treeitem", { name: "probe.vsix" }).click({ button: "right" });
    await workbench.page.getByRole("menuitem", { name: "Install Extension VSIX" }).hover();
    await workbench.page.keyboard.press("Enter");
    await stage.until(() => existsSync(stage.probeFile("notes")));
    return stage;
  }

  get bigLogs(): BigLog[] {
    const sizes = this.options.quick ? [1e6] : [1e6, 1e7];
    return sizes.flatMap((events) =>
      (["own", "foreign"] as const).map((dialect) => ({
        path: generatedLog(events, dialect),
        events,
        dialect,
        title: `${events / 1e6}M, ${dialect}`,
      })),
    );
  }

  /** The times at which the probe saw something: `command`, or a change to a log through VS Code's watcher. */
  noted(what: "command" | "change"): number[] {
    const notes = readFileSync(this.probeFile("notes"), "utf8").split("\n");
    return notes.filter((note) => note.startsWith(what)).map((note) => Number(note.split(" ")[1]));
  }

  /** Runs Show Events on a file, and gives the time at which the command began. */
  async show(path: string, name = basename(path)): Promise<{ panel: LogPanel; began: number }> {
    await this.request(path);
    // Looking for the view takes processor time, which it needs for itself.
    await sleep(1500);
    return { panel: await LogPanel.inPanel(this.workbench, name), began: this.noted("command").at(-1)! };
  }

  /** A webview of the probe's that does nothing but count keys by way of its extension. */
  async showEcho(): Promise<Frame> {
    await this.request("echo");
    return this.workbench.webview(".echo");
  }

  /** The workspace's own log, which starts empty. */
  async showLive(): Promise<{ panel: LogPanel; path: string }> {
    const path = join(this.options.workspace, "events.jsonl");
    await this.show(generatedLog(1000));
    writeFileSync(path, "");
    return { path, panel: (await this.show(path, basename(this.options.workspace))).panel };
  }

  async indexed(panel: LogPanel): Promise<void> {
    await panel.frame.locator('.count[aria-busy="false"]').waitFor({ timeout: INDEXING_PATIENCE_MS });
  }

  forgetIndexes(): void {
    rmSync(this.options.cache, { recursive: true, force: true, maxRetries: 5 });
  }

  private async request(what: string): Promise<void> {
    const before = this.noted("command").length;
    writeFileSync(this.probeFile("request"), what);
    await this.until(() => this.noted("command").length > before);
  }

  private probeFile(name: string): string {
    return join(this.options.home, `probe-${name}`);
  }

  private async until(condition: () => boolean): Promise<void> {
    for (const deadline = Date.now() + 60_000; !condition(); await sleep(50)) {
      if (Date.now() > deadline) throw new Error("The probe extension did not answer.");
    }
  }
}
