import type { RunSummary } from "../../runtime/typescript/api.js";
import { openManifest } from "../../runtime/typescript/fleet.js";
import { summaryText } from "../../runtime/typescript/summary-text.js";
import { LookingStore } from "./looking-store.js";
import type { Rights } from "./rights.js";
import { SECTION_PIECES } from "./section-rights.js";

/** A run's summary. What the reader may not see is never opened, so not even a fault in it can show. */
export async function visibleSummary(root: string, runId: string, rights: Rights): Promise<RunSummary> {
  const { manifest, readable } = rights;
  const open = Object.entries(manifest.sections ?? {}).filter(([name]) => readable.has(SECTION_PIECES.get(name) ?? ""));
  const visible = { ...manifest, pieces: [...readable.values()], sections: Object.fromEntries(open) };
  const store = new LookingStore(root, manifest.events.file, manifest.locks);
  const whole = await openManifest(visible, { root, runId, store }).summary();

  const agents = whole.agents.map((each) =>
    rights.isHiddenInProse(each.error ?? "") ? { ...each, error: null } : each,
  );
  const sections = Object.values(whole.sections ?? {}).map(({ text }) => text);
  return { ...whole, agents, text: [summaryText({ ...whole, agents }), ...sections].join("\n") };
}
