import { sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { isInside } from "../../base/real-path.js";
import type { CheckReport } from "../../fleet/diagnosis/diagnosis.js";
import { DiagnosisWorker } from "../../fleet/diagnosis/diagnosis-worker.js";
import { type Subject, subjectOfFleet } from "../../fleet/diagnosis/subject.js";
import type { CheckFinding } from "../../history/checks/check-finding.js";
import { contextKey } from "../context-key.js";
import type { Host } from "../feature.js";
import type { WorkspaceFleets } from "../fleets/workspace-fleets.js";
import { showError } from "../notify.js";

export interface Checked {
  subject: Subject;
  /** Absent until the log has been read to its end. */
  report?: CheckReport;
  /** Why it cannot be checked for now. */
  problem?: string;
}

const setChecksStopped = contextKey("fleetState.checksStopped");
const instances = new WeakMap<WorkspaceFleets, LiveFindings>();

/** The window's findings, for any feature. The `checks` feature starts them and disposes of them. */
export function findingsOf({ fleets }: Host): LiveFindings {
  const findings = instances.get(fleets) ?? new LiveFindings(fleets);
  instances.set(fleets, findings);
  return findings;
}

/** Every fleet's findings, kept up to date by a worker that runs only while there is a fleet to check. */
export class LiveFindings implements vscode.Disposable {
  readonly byFleet = new Map<string, Checked>();
  private readonly changed = new vscode.EventEmitter<string>();
  /** Fires with the id of a fleet whose findings have changed, or that has come or gone. */
  readonly onDidChange = this.changed.event;
  private isStopped = false;
  private worker: DiagnosisWorker | undefined;

  constructor(private readonly fleets: WorkspaceFleets) {}

  /** A fleet that is as it was keeps its place in its log. */
  followFleets(): void {
    setChecksStopped(this.isStopped);
    const fleets = this.isStopped ? [] : this.fleets.all;
    for (const id of this.byFleet.keys()) {
      if (fleets.some((fleet) => fleet.id === id)) continue;
      this.byFleet.delete(id);
      void this.worker?.remote.drop(id);
      this.changed.fire(id);
    }
    for (const fleet of fleets) {
      const subject = subjectOfFleet(fleet);
      if (isDeepStrictEqual(subject, this.byFleet.get(fleet.id)?.subject)) continue;
      this.byFleet.set(fleet.id, { subject });
      void (this.worker ??= this.startWorker()).remote.follow(subject);
      this.changed.fire(fleet.id);
    }
    if (fleets.length === 0) this.stopWorker();
  }

  /** The findings that rest on events of these logs, or of logs in these folders. */
  inLogs(paths: readonly string[]): CheckFinding[] {
    return [...this.byFleet.values()].flatMap(({ subject, report }) => {
      const isShown = (log: string): boolean => paths.some((path) => isInside(path, log));
      // The events of a fleet's own log may lie in its archive.
      const isArchived = (file: string): boolean => subject.logs.some(isShown) && file.includes(`${sep}.fleet${sep}`);
      return (report?.findings ?? []).filter(({ evidence }) =>
        evidence.some(({ file }) => isShown(file) || isArchived(file)),
      );
    });
  }

  /** Cancels any scan, and withdraws all findings. */
  stop(): void {
    this.isStopped = true;
    this.followFleets();
  }

  start(): void {
    this.isStopped = false;
    this.followFleets();
  }

  dispose(): void {
    this.stopWorker();
    this.changed.dispose();
  }

  private startWorker(): DiagnosisWorker {
    return new DiagnosisWorker(
      (fleetId, report, problem) => {
        const checked = this.byFleet.get(fleetId);
        if (!checked) return;
        Object.assign(checked, { report, problem });
        this.changed.fire(fleetId);
      },
      (error) => {
        this.stop();
        void showError(
          `The checks have stopped: ${error.message}. To start them again, run Fleet State: Show Findings.`,
        );
      },
    );
  }

  private stopWorker(): void {
    this.worker?.dispose();
    this.worker = undefined;
  }
}
