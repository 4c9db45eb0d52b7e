import type { LiveLog } from "../live-log.js";
import { type FieldChoice, type FieldMapping, type LogStatus, type Role, ROLES } from "../log-types.js";
import { candidatesOf, type FieldExamples, notesOn, sampleFields, takenFields } from "./field-choices.js";

/** A smaller backlog is read before anybody could see a progress bar. */
const VISIBLE_BACKLOG_BYTES = 8 << 20;

interface Sample {
  key: string;
  examples: FieldExamples;
  candidates: FieldChoice["candidates"][];
}

const samples = new WeakMap<LiveLog, Sample>();

export function isIndexing({ set, hasCaughtUp }: LiveLog): boolean {
  return !hasCaughtUp || set.backlog > VISIBLE_BACKLOG_BYTES;
}

export function statusOf(live: LiveLog, mapping: FieldMapping): Omit<LogStatus, "generation" | "query"> {
  const { set, search, problem } = live;
  const blocks = set.files.flatMap((file) => file.blocks);
  const total = (key: "count" | "unreadable" | "failures"): number =>
    blocks.reduce((sum, { header }) => sum + header[key], 0);
  const { examples, candidates } = sampleOf(live);
  const choices = ROLES.map((role, index): [Role, FieldChoice] => [
    role,
    { taken: takenFields(blocks, role), mapped: mapping[role] !== undefined, candidates: candidates[index]! },
  ]);
  return {
    files: set.files.map((file) => file.status),
    rows: total("count"),
    unreadable: total("unreadable"),
    failures: total("failures"),
    matches: search.matches.length,
    indexing: isIndexing(live) ? set.progress : null,
    searching: search.progress < 1 && blocks.length > 0 ? search.progress : null,
    fields: Object.fromEntries(choices) as Record<Role, FieldChoice>,
    zoneless: blocks.some(({ header }) => header.zoneless),
    notes: [...notesOn(blocks, examples, mapping), ...(problem ? [`Reading stopped: ${problem}`] : [])],
  };
}

/** Sampled again when the rows start again, and each time that the files have grown by a quarter. */
function sampleOf(live: LiveLog): Sample {
  const { files, epoch } = live.set;
  const bytes = files.reduce((sum, { log }) => sum + (log?.file.size ?? 0), 0);
  const key = `${epoch}:${bytes < 4096 ? bytes : Math.floor(Math.log(bytes) / Math.log(1.25))}`;
  let sample = samples.get(live);
  if (sample?.key !== key) {
    const examples = sampleFields(files);
    sample = { key, examples, candidates: ROLES.map((role) => candidatesOf(examples, role)) };
    samples.set(live, sample);
  }
  return sample;
}
