import type { JSX } from "preact";
import { countOf, formatDuration } from "../../../base/quantities.js";
import { visibleText } from "../../../base/visible-text.js";
import type { RunList as Runs, RunSummary } from "../../../log/timeline-types.js";
import { ClippedName } from "../../kit/clipped-name.js";
import { Icon } from "../../kit/icon.js";
import { listKeys, onKeys } from "../../kit/keys.js";
import { fullTime, roughTime } from "../../kit/time-text.js";
import { useInView } from "../controls/use-in-view.js";
import type { Running, TimeMode } from "../protocol.js";
import { type Standing, STANDING_WORDS } from "./shapes.js";

const ICONS: Record<Standing, string> = {
  running: "play-circle",
  completed: "pass",
  failed: "error",
  unfinished: "warning",
  unknown: "dash",
};

interface RunListProps {
  runs: Runs;
  running: Running[];
  selected: string | null;
  time: TimeMode;
  onSelect: (run: string | null) => void;
}

function idOf(run: string | null): string {
  return run === null ? "no-run" : `run-${run.replace(/[\s%]/g, encodeURIComponent)}`;
}

function runName(run: string | null): string {
  return run === null ? "(no run)" : visibleText(run);
}

export function RunList({ runs: { runs, truncated }, running, selected, time, onSelect }: RunListProps): JSX.Element {
  const standingOf = ({ run, outcome }: RunSummary): Standing =>
    running.some((live) => live.run === run) ? "running" : outcome;
  const index = runs.findIndex(({ run }) => run === selected);
  // Not by its index, which changes with each new run, and would scroll the list under a person who is reading it.
  useInView(idOf(selected));
  return (
    <div class="runs">
      <div
        role="listbox"
        tabIndex={0}
        aria-label="Runs"
        aria-activedescendant={index >= 0 ? idOf(selected) : undefined}
        onKeyDown={onKeys(listKeys(index, runs.length, (next) => onSelect(runs[next]?.run ?? null)))}
      >
        {runs.map((summary, nth) => (
          <div
            id={idOf(summary.run)}
            role="option"
            aria-selected={nth === index}
            title={describe(summary, standingOf(summary), time)}
            onClick={() => onSelect(summary.run)}
          >
            <Icon
              name={ICONS[standingOf(summary)]}
              class={standingOf(summary)}
              label={STANDING_WORDS[standingOf(summary)]}
            />
            <ClippedName name={runName(summary.run)} title={describe(summary, standingOf(summary), time)} />
            <span class="started">{summary.start !== null && roughTime(summary.start, time, 60_000)}</span>
            <span class="took">{summary.durationMs !== null && formatDuration(summary.durationMs)}</span>
          </div>
        ))}
      </div>
      {truncated && (
        <p class="muted">
          These are the latest {runs.length}. For an older run, choose Show Run in Timeline on one of its events.
        </p>
      )}
    </div>
  );
}

function describe({ run, start, events, failures }: RunSummary, standing: Standing, time: TimeMode): string {
  const started = start === null ? "" : `\nStarted ${fullTime(start, time)}`;
  return `${runName(run)}: ${STANDING_WORDS[standing]}\n${countOf(events, "event")}, ${countOf(failures, "failure")}${started}`;
}
