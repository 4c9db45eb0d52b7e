import type * as vscode from "vscode";
import type { FieldMapping } from "../../log/log-types.js";
import type { Preferences } from "../../webview/log/protocol.js";

export interface LogChoices {
  mapping: FieldMapping;
  pinned: string[];
}

const LOGS = "fleetState.events.logs";
const PREFERENCES = "fleetState.events.preferences";
const LAST_SHOWN = "fleetState.events.lastShown";
const MAX_LOGS = 500;
const DEFAULT_PREFERENCES: Preferences = { time: "local", histogram: true, detailShare: 0.36 };

/** A person's choices. They are kept by VS Code, since looking at a log writes nothing beside it. */
export class Remembered {
  constructor(private readonly context: vscode.ExtensionContext) {}

  get preferences(): Preferences {
    return { ...DEFAULT_PREFERENCES, ...this.context.globalState.get<Preferences>(PREFERENCES) };
  }

  set preferences(preferences: Preferences) {
    void this.context.globalState.update(PREFERENCES, preferences);
  }

  /** The files that a person last chose for the panel in this workspace. */
  get lastShown(): string[] | undefined {
    return this.context.workspaceState.get(LAST_SHOWN);
  }

  set lastShown(chosen: string[] | undefined) {
    void this.context.workspaceState.update(LAST_SHOWN, chosen);
  }

  choicesFor(log: string): LogChoices {
    return new Map(this.logs).get(log) ?? { mapping: {}, pinned: [] };
  }

  async choose(log: string, change: Partial<LogChoices>): Promise<void> {
    const others = this.logs.filter(([key]) => key !== log).slice(1 - MAX_LOGS);
    await this.context.globalState.update(LOGS, [...others, [log, { ...this.choicesFor(log), ...change }]]);
  }

  private get logs(): [string, LogChoices][] {
    return this.context.globalState.get(LOGS, []);
  }
}
