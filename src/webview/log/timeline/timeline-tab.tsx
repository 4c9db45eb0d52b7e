import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { useLive } from "../controls/use-live.js";
import type { LogModel } from "../log-model.js";
import type { Overview } from "../protocol.js";
import { Chart } from "./chart.js";
import { RunList } from "./run-list.js";
import "./timeline.css";

const MAX_RUNS = 500;

/** It stays in the page behind the events, so that its zoom is there to come back to, but asks for nothing meanwhile. */
export function TimelineTab({ model }: { model: LogModel }): JSX.Element {
  const { host, preferences } = model;
  const showing = model.tab === "timeline";
  const overview = useRef<Overview>();
  if (showing) overview.current = model.feed.overview;

  const runs = useLive(() => host.runs(MAX_RUNS), null, overview.current);
  const run = model.run === undefined ? runs?.runs[0]?.run : model.run;
  const timeline = useLive(async () => (run === undefined ? undefined : host.timeline(run)), run, overview.current);

  const list = useMemo(
    () =>
      runs && (
        <RunList
          runs={runs}
          selected={run ?? null}
          time={preferences.time}
          onSelect={(next) => model.showTab("timeline", next)}
        />
      ),
    [runs, run, preferences.time],
  );
  const chart = useMemo(
    () => timeline && <Chart key={timeline.run} model={model} timeline={timeline} />,
    [timeline, preferences.time],
  );

  return (
    <div class="timeline" hidden={!showing}>
      {runs?.runs.length === 0 ? (
        <div class="empty">There are no runs yet. Run your agents, and each gets a lane here.</div>
      ) : (
        <>
          {list}
          {chart}
        </>
      )}
    </div>
  );
}
