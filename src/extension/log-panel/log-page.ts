import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { liveInvocations } from "../../fleet/state/live-invocations.js";
import type { FieldMapping, Role, RowRef } from "../../log/log-types.js";
import type { Destination, LogHost, LogView, Opening, Running } from "../../webview/log/protocol.js";
import { findingsOf } from "../checks/live-findings.js";
import type { Host } from "../feature.js";
import { showError } from "../notify.js";
import { openWebviewPage, type WebviewPage } from "../webview-page.js";
import { readAttachment } from "./attachment.js";
import { askForField } from "./choose-field.js";
import { copyMatches, exportMatches } from "./export-matches.js";
import { FrameFeed } from "./frame-feed.js";
import { keyOf, type LogSource, nameIn } from "./log-source.js";
import { openLine } from "./open-line.js";
import { fileInRoot, pathKindOf } from "./payload-paths.js";
import type { ReadOnlyFiles } from "./read-only-files.js";
import type { LogChoices, Remembered } from "./remembered.js";
import { rowAtLine } from "./row-at-line.js";
import { SourceReader } from "./source-reader.js";

/** What all log views share. */
export interface LogServices extends Host {
  remembered: Remembered;
  files: ReadOnlyFiles;
}

/** One source, shown in one webview, with the worker that reads it. */
export class LogPage implements vscode.Disposable {
  private readonly logs: SourceReader;
  private readonly frames: FrameFeed;
  private readonly page: WebviewPage<LogView, LogHost>;
  private readonly findingsListener: vscode.Disposable;
  private markLoaded!: () => void;
  private readonly loaded = new Promise<void>((resolve) => (this.markLoaded = resolve));

  constructor(
    private readonly services: LogServices,
    webview: vscode.Webview,
    private readonly source: LogSource,
    private readonly place: Opening["place"],
    /** VS Code gives the focus to the active editor when a prompt closes, even if another view opened it. */
    private readonly takeFocusBack?: () => void,
  ) {
    this.logs = new SourceReader(source, this.mapping);
    this.frames = new FrameFeed(this.logs, (file) => nameIn(source, file));
    this.page = openWebviewPage(services.context, webview, "log", { ...this.reading(), ...this.actions() });
    const findings = findingsOf(services);
    this.findingsListener = findings.onDidChange(
      () => void this.page.view.showFindings.asEvent(findings.inLogs(source.chosen)),
    );
  }

  goTo(destination: Destination): void {
    void this.loaded.then(() => this.page.view.goTo.asEvent(destination));
  }

  dispose(): void {
    this.findingsListener.dispose();
    this.page.dispose();
    this.logs.dispose();
  }

  private get choices(): LogChoices {
    return this.services.remembered.choicesFor(keyOf(this.source));
  }

  /** A person's corrections come before the spec's `events.map`. */
  private get mapping(): FieldMapping {
    return { ...this.source.options.mapping, ...this.choices.mapping };
  }

  private reading() {
    const { logs, frames } = this;
    return {
      open: () => this.open(),
      setQuery: (query) => frames.setQuery(query),
      setWindow: (window) => frames.setWindow(window),
      nextFrame: () => frames.next(),
      painted: () => logs.use((log) => log.resume()),
      settledFrame: () => frames.settled(),
      complete: (query, cursor) => logs.use((log) => log.complete(query, cursor)),
      detail: (row) => logs.use((log) => log.detail(row)),
      positionOf: (row) => logs.use((log) => log.positionOf(row)),
      rowAtLine: (file, line) => logs.use((log) => rowAtLine(log, file, line)),
      findFailure: (position, direction) => logs.use((log) => log.findFailure(position, direction)),
      facets: (limit) => logs.use((log) => log.facets(limit)),
      histogram: (buckets) => logs.use((log) => log.histogram(buckets)),
      runs: (limit) => logs.use((log) => log.runs(limit)),
      timeline: (run) => logs.use((log) => log.timeline(run)),
      running: () => this.running(),
    } satisfies Partial<LogHost>;
  }

  private actions() {
    const { logs, source } = this;
    const { remembered, files } = this.services;
    const { executeCommand } = vscode.commands;
    return {
      setPinned: (pinned) => void remembered.choose(keyOf(source), { pinned }),
      setPreferences: (preferences) => void (remembered.preferences = preferences),
      chooseField: (role) => this.chooseField(role),
      chooseLog: async () => {
        await executeCommand("fleetState.chooseLog");
        this.takeFocusBack?.();
      },
      openInEditor: async () => {
        const uris = source.chosen.map((path) => vscode.Uri.file(path));
        await executeCommand("fleetState.openLog", uris[0], uris);
      },
      classifyPaths: (texts) => Promise.resolve(texts.map((text) => pathKindOf(source.root, text))),
      openPath: async (text) => executeCommand("vscode.open", vscode.Uri.file(fileInRoot(source.root, text))),
      openBlob: async (hash, label) => {
        const { name, content } = await readAttachment(source.root, hash, label);
        await files.show(name, content);
      },
      openText: (text, name) => files.show(name, Buffer.from(text)),
      openLine: (row) => this.openLine(row),
      showStateAsOf: async ({ file, offset }) => executeCommand("fleetState.showPastOfEvent", { file, offset }),
      copy: async (text) => vscode.env.clipboard.writeText(text),
      copyMatches: () => logs.use(copyMatches),
      exportMatches: (format) => logs.use((log) => exportMatches(log, format, this.choices.pinned)),
      showError: (message) => void showError(message),
    } satisfies Partial<LogHost>;
  }

  /** A view loads again when it is moved, and then finds its query as it was. */
  private open(): Opening {
    const { label, description, folder, chosen, merged } = this.source;
    this.frames.restart();
    this.markLoaded();
    return {
      log: { label, description, folder, chosen, merged },
      place: this.place,
      query: this.logs.query,
      pinned: this.choices.pinned,
      preferences: this.services.remembered.preferences,
      findings: findingsOf(this.services).inLogs(chosen),
    };
  }

  private running(): Running[] {
    const invocations = liveInvocations(this.source.root, Date.now()).filter(({ status }) => status === "running");
    return invocations.map(({ id, run }) => ({ invocation: id, run }));
  }

  private async chooseField(role: Role): Promise<void> {
    const { fields } = await this.logs.use((log) => log.status());
    const { [role]: corrected, ...others } = this.choices.mapping;
    const answer = await askForField(role, { ...fields[role], mapped: corrected !== undefined });
    this.takeFocusBack?.();
    if (!answer) return;
    const mapping = answer.path === undefined ? others : { ...others, [role]: answer.path };
    await this.services.remembered.choose(keyOf(this.source), { mapping });
    await this.logs.setMapping(this.mapping);
  }

  private async openLine(row: RowRef): Promise<void> {
    const detail = await this.logs.use((log) => log.detail(row));
    if (!detail) throw new Refusal(`That event is no longer in ${nameIn(this.source, row.file)}.`);
    await openLine(detail, this.services.files);
  }
}
