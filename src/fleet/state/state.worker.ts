import { isDeepStrictEqual } from "node:util";
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { channelTo } from "../../base/worker-thread.js";
import { rowsUnder } from "../rows/fleet-rows.js";
import { indexOf } from "./json-index.js";
import { LiveState } from "./live-state.js";
import type { FleetOutline } from "./outline.js";
import type { FileState, FleetSnapshot } from "./snapshot.js";
import { summaryOf } from "./summary.js";
import type { HostCalls, WorkerCalls } from "./worker-protocol.js";

const fleets = new Map<string, LiveState>();

const calls: WorkerCalls = {
  follow(outlines) {
    for (const [id, live] of fleets) {
      if (outlines.some((outline) => isDeepStrictEqual(outline, live.outline))) continue;
      live.dispose();
      fleets.delete(id);
    }
    for (const outline of outlines.filter(({ id }) => !fleets.has(id))) {
      fleets.set(outline.id, new LiveState(outline, (snapshot) => announce(outline, snapshot)));
    }
  },

  refresh() {
    for (const live of fleets.values()) live.refresh();
  },

  rows(fleetId, parents, markMs) {
    const live = fleets.get(fleetId);
    return parents.map((parent) => {
      if (!live) return [];
      if (parent?.kind === "file") readValues(live, parent.path);
      return rowsUnder({ outline: live.outline, snapshot: live.snapshot, now: Date.now(), markMs }, parent);
    });
  },

  locks(fleetId) {
    return fleets.get(fleetId)?.snapshot.locks ?? [];
  },

  valueText(fleetId, path, keys) {
    const live = fleets.get(fleetId);
    const index = live && indexOf(fileOf(live, path)?.content);
    const span = index?.find(keys);
    return span && index?.text.slice(span.start, span.end);
  },
};

const host = createBirpc<HostCalls, WorkerCalls>(calls, { ...channelTo(parentPort!), eventNames: ["changed"] });

function announce(outline: FleetOutline, snapshot: FleetSnapshot): void {
  void host.changed(outline.id, summaryOf(outline, snapshot, Date.now()));
}

function fileOf(live: LiveState, path: string): FileState | undefined {
  return live.snapshot.files.find((file) => file.path === path);
}

function readValues(live: LiveState, path: string): void {
  const file = fileOf(live, path);
  if (file?.isJson && !file.content) live.open(path);
}
