import * as vscode from "vscode";
import { Refusal } from "../../base/refusal.js";
import { LogReader } from "../../log/log-reader.js";
import type { FieldMapping, Role, RowRef } from "../../log/log-types.js";
import type { Destination, LogHost, LogView, Opening } from "../../webview/log/protocol.js";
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

/** What all log views share. */
export interface LogServices extends Host {
  remembered: Remembered;
  files: ReadOnlyFiles;
}

/** One source, shown in one webview, with the worker that reads it. */
export class LogPage implements vscode.Disposable {
  private readonly reader: LogReader;
  private readonly frames: FrameFeed;
  private readonly page: WebviewPage<LogView, LogHost>;
  private query = "";
  private markLoaded!: () => void;
  private readonly loaded = new Promise<void>((resolve) => (this.markLoaded = resolve));

  constructor(
    private readonly services: LogServices,
    webview: vscode.Webview,
    readonly source: LogSource,
    private readonly place: Opening["place"],
  ) {
    this.reader = new LogReader({ ...source.options, mapping: this.mapping });
    this.frames = new FrameFeed(this.reader, (file) => nameIn(source, file));
    this.page = openWebviewPage(services.context, webview, "log", { ...this.reading(), ...this.actions() });
  }

  goTo(destination: Destination): void {
    void this.loaded.then(() => this.page.view.goTo.asEvent(destination));
  }

  dispose(): void {
    this.page.dispose();
    this.reader.dispose();
  }

  private get choices(): LogChoices {
    return this.services.remembered.choicesFor(keyOf(this.source));
  }

  /** A person's corrections come before the spec's `events.map`. */
  private get mapping(): FieldMapping {
    return { ...this.source.options.mapping, ...this.choices.mapping };
  }

  private reading() {
    const { reader, frames } = this;
    const { complete, detail, positionOf, findFailure, facets, histogram, runs, timeline } = reader;
    return {
      ...{ complete, detail, positionOf, findFailure, facets, histogram, runs, timeline },
      open: () => this.open(),
      setQuery: (query) => reader.setQuery((this.query = query)),
      setWindow: (window) => frames.setWindow(window),
      nextFrame: () => frames.next(),
      settledFrame: () => frames.settled(),
      rowAtLine: (file, line) => rowAtLine(reader, file, line),
    } satisfies Partial<LogHost>;
  }

  private actions() {
    const { reader, source } = this;
    const { remembered, files } = this.services;
    const { executeCommand } = vscode.commands;
    return {
      setPinned: (pinned) => void remembered.choose(keyOf(source), { pinned }),
      setPreferences: (preferences) => void (remembered.preferences = preferences),
      chooseField: (role) => this.chooseField(role),
      chooseLog: async () => executeCommand("fleetState.chooseLog"),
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
      copy: async (text) => vscode.env.clipboard.writeText(text),
      copyMatches: () => copyMatches(reader),
      exportMatches: (format) => exportMatches(reader, format, this.choices.pinned),
      showError: (message) => void showError(message),
    } satisfies Partial<LogHost>;
  }

  /** A view loads again when it is moved, and then finds its query as it was. */
  private open(): Opening {
    const { label, description, folder, chosen, options } = this.source;
    this.frames.restart();
    this.markLoaded();
    return {
      log: { label, description, folder, chosen, merged: options.paths.length > 1 },
      place: this.place,
      query: this.query,
      pinned: this.choices.pinned,
      preferences: this.services.remembered.preferences,
    };
  }

  private async chooseField(role: Role): Promise<void> {
    const { fields } = await this.reader.status();
    const { [role]: corrected, ...others } = this.choices.mapping;
    const answer = await askForField(role, { ...fields[role], mapped: corrected !== undefined });
    if (!answer) return;
    const mapping = answer.path === undefined ? others : { ...others, [role]: answer.path };
    await this.services.remembered.choose(keyOf(this.source), { mapping });
    await this.reader.setMapping(this.mapping);
  }

  private async openLine(row: RowRef): Promise<void> {
    const detail = await this.reader.detail(row);
    if (!detail) throw new Refusal(`That event is no longer in ${nameIn(this.source, row.file)}.`);
    await openLine(detail, this.services.files);
  }
}
