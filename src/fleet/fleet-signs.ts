import { open } from "node:fs/promises";
import { join } from "node:path";
import { decodeText } from "../base/decode-text.js";
import { FLEET_FOLDER } from "../runtime/typescript/layout.js";
import { isLinesFile, isResultsFolder, isRunsFolder, isStateFile } from "./folder-names.js";
import { isLockPath } from "./locks/lock-names.js";

const SAMPLE_BYTES = 16_384;
const LOGS_SAMPLED = 3;
const USUAL_LOG = /^events\.(jsonl|ndjson)(\.gz)?$/i;
const LOG_WORD =
  /(^|[^a-z])(events?|logs?|traces?|audit|activity|history|journal|timeline|ledger|transitions?|agents?)([^a-z]|$)/i;
const AGENT_KEY = /"[\w-]*((?<!user[_-]?)agent|(?<![a-z])actor|worker|sender)[\w-]*"\s*:/i;
const WORK_KEY =
  /"[\w-]*((?<!user[_-]?)agent|worker|task|pending|completed|progress|phase|handoff|run_?id)[\w-]*"\s*:/i;

/** What one folder shows of being a fleet's root. */
export interface Signs {
  /** The name of its likeliest log. */
  log?: string;
  hasState: boolean;
  /** Its own contents make it a fleet. Many tools keep a `state.json`, so that name alone does not. */
  isFleet: boolean;
}

export interface FolderContents {
  path: string;
  files: string[];
  folders: string[];
}

/** Whether a file of this name could make a fleet of its folder. */
export function couldBeSign(name: string): boolean {
  return isStateFile(name) || (isLinesFile(name) && LOG_WORD.test(name)) || isLockPath(name);
}

export async function signsOf({ path, files, folders }: FolderContents): Promise<Signs> {
  const state = files.includes("state.json") ? "state.json" : files.find(isStateFile);
  const log = await logOf(path, files.filter(isLinesFile), state !== undefined);
  if (state === undefined) return { log, hasState: false, isFleet: log !== undefined };

  const isCompany = (name: string): boolean => name === FLEET_FOLDER || isResultsFolder(name) || isRunsFolder(name);
  const hasCompany = log !== undefined || folders.some(isCompany) || [...files, ...folders].includes(`${state}.lock`);
  return { log, hasState: true, isFleet: hasCompany || WORK_KEY.test(await sampleOf(join(path, state))) };
}

/** Data sets are JSON Lines too, so any name but the usual one needs a state file beside it, or agents in it. */
async function logOf(folder: string, names: string[], besideState: boolean): Promise<string | undefined> {
  const sorted = names.toSorted();
  const usual = sorted.find((name) => USUAL_LOG.test(name));
  if (usual !== undefined) return usual;
  const likely = sorted.filter((name) => LOG_WORD.test(name));
  // Of dated logs, the last by name is the newest.
  for (const name of (besideState && likely.length === 0 ? sorted : likely).slice(-LOGS_SAMPLED).reverse()) {
    if ((besideState && likely.length > 0) || AGENT_KEY.test(await sampleOf(join(folder, name)))) return name;
  }
  return undefined;
}

async function sampleOf(path: string): Promise<string> {
  const file = await open(path).catch(() => undefined);
  try {
    const read = await file?.read(Buffer.alloc(SAMPLE_BYTES), 0, SAMPLE_BYTES, 0);
    return read ? decodeText(read.buffer.subarray(0, read.bytesRead)) : "";
  } catch {
    return "";
  } finally {
    await file?.close();
  }
}
