import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Kept } from "../controls/kept.js";
import { useLive } from "../controls/use-live.js";
import type { LogModel } from "../log-model.js";
import type { Overview, Running } from "../protocol.js";
import { Chart } from "./chart.js";
import { RunList } from "./run-list.js";
import "./timeline.css";
import "./coordination.css";

const MAX_RUNS = 500;
const HEARTBEAT_POLL_MS = 2000;

/** It stays in the page behind the events, so that its zoom is there to come back to, but asks for nothing meanwhile. */
export function TimelineTab({ model }: { model: LogModel }): JSX.Element {
  const { host, preferences } = model;
  const showing = model.tab === "timeline";
  const overview = useRef<Overview>();
  if (showing) overview.current = model.feed.overview;

  const runs = useLive(() => host.runs(MAX_RUNS), null, overview.current);
  const run = model.run === undefined ? runs?.runs[0]?.run : model.run;
  const timeline = useLive(async () => (run === undefined ? undefined : host.timeline(run)), run, overview.current);

  const running = useRunning(model, showing, timeline);

  const list = (): JSX.Element | undefined =>
    runs && (
      <RunList
        runs={runs}
        running={running}
        selected={run ?? null}
        time={preferences.time}
        onSelect={(next) => model.showTab("timeline", next)}
      />
    );
  const chart = (): JSX.Element | undefined =>
    timeline && <Chart key={timeline.run} model={model} timeline={timeline} running={running} />;

  return (
    <div class="timeline" hidden={!showing}>
      {runs?.runs.length === 0 ? (
        <div class="empty">There are no runs yet. Run your agents, and each gets a lane here.</div>
      ) : (
        <>
          <Kept until={[runs, running, run, preferences.time]} draw={list} />
          <Kept until={[timeline, running, preferences.time]} draw={chart} />
        </>
      )}
    </div>
  );
}

/** An agent dies with no change to the log, so this is also asked by the clock. */
function useRunning({ host }: LogModel, showing: boolean, drawn: unknown): Running[] {
  const [running, setRunning] = useState<Running[]>([]);
  useEffect(() => {
    if (!showing) return;
    const ask = (): void =>
      void host
        .running()
        .then((now) => setRunning((before) => (JSON.stringify(now) === JSON.stringify(before) ? before : now)));
    ask();
    const timer = setInterval(ask, HEARTBEAT_POLL_MS);
    return () => clearInterval(timer);
  }, [showing, drawn]);
  return running;
}
