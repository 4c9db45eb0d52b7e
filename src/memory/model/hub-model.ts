import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { codeOf, Refusal } from "../../base/refusal.js";
import { orNothing } from "../../base/or-nothing.js";
import { replaceFile } from "../../runtime/typescript/file-calls.js";
import { HUB_NAME } from "../../spec/sections/memory.js";
import { type ProgressListener, throttled } from "../progress.js";
import { COMPLETE, modelFolder } from "./hub-cache.js";
import { downloadFile, sizeOf } from "./hub-file.js";
import { type ModelFiles, modelFilesIn, SETTINGS, TOKENIZER, WEIGHTS } from "./model-files.js";
import { networkReason } from "./network.js";

/** With no network, a recall should not keep its caller waiting for the keywords. */
const FIRST_SILENCE_MS = 4000;
const LONGEST_FIRST_SILENCE_MS = 20_000;
const SILENCE_MS = 30_000;
const STALE_LOCK_MS = 5000;
const LOCK_POLL_MS = 100;

/** A model of Hugging Face, from the cache. One process downloads it, and any others wait for that one. */
export async function hubModel(model: string, network: boolean, onProgress: ProgressListener): Promise<ModelFiles> {
  if (!HUB_NAME.test(model)) throw new Refusal(`${model} is not the name of a model on Hugging Face.`);
  const folder = modelFolder(model);
  const cached = await completeModel(folder);
  if (cached) return cached;
  if (!network) throw new Refusal(`${model} is not downloaded yet, and the network may not be used here.`);
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) {
    throw new Refusal(`${model} is not downloaded yet, and HF_HUB_OFFLINE is set.`);
  }

  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const from = orNothing(() => new URL(hub).host) || "HF_ENDPOINT";
  const report = throttled(onProgress, true);
  const onBytes: OnBytes = (file, done, total) => report({ kind: "download", model, file, from, done, total });
  try {
    mkdirSync(folder, { recursive: true });
    const release = await lockOf(folder, onBytes);
    try {
      return (await completeModel(folder)) ?? (await download(`${hub}/${model}/resolve/main/`, folder, onBytes));
    } finally {
      await release().catch(() => undefined);
    }
  } catch (error) {
    throw new Refusal(`${model} could not be downloaded from ${from}: ${networkReason(error)}.`);
  }
}

type OnBytes = (file: string, done: number, total: number) => void;

async function completeModel(folder: string): Promise<ModelFiles | undefined> {
  const digest = orNothing(() => readFileSync(join(folder, COMPLETE), "utf8"));
  const files = digest === undefined ? undefined : await modelFilesIn(folder).catch(() => undefined);
  return files?.digest === digest ? files : undefined;
}

async function lockOf(folder: string, onBytes: OnBytes): Promise<() => Promise<void>> {
  for (;;) {
    try {
      return await lockfile.lock(folder, { realpath: false, stale: STALE_LOCK_MS, onCompromised: () => undefined });
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
    }
    for (const file of WEIGHTS) {
      const done = sizeOf(join(folder, `${file}.part`));
      if (done > 0) onBytes(file, done, 0);
    }
    await sleep(LOCK_POLL_MS);
  }
}

async function download(base: string, folder: string, onBytes: OnBytes): Promise<ModelFiles> {
  // The mark is there only if the files have been damaged since.
  if (existsSync(join(folder, COMPLETE))) rmSync(folder, { recursive: true, force: true });
  const chosenMs = Math.min(Math.max(0, 1000 * Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT)), 2 ** 31 - 1);
  const firstSilenceMs = Math.min(chosenMs || FIRST_SILENCE_MS, LONGEST_FIRST_SILENCE_MS);
  let answered = false;
  async function fetchFile(file: string): Promise<boolean> {
    const path = join(folder, file);
    if (existsSync(path)) return true;
    const found = await downloadFile({
      url: new URL(base + file),
      path,
      silenceMs: answered ? chosenMs || SILENCE_MS : firstSilenceMs,
      retries: answered,
      onBytes: (done, total) => WEIGHTS.includes(file) && onBytes(file, done, total),
    });
    answered = true;
    return found;
  }

  // The smallest file goes first, and afresh, to learn whether the hub can be reached.
  rmSync(join(folder, SETTINGS.tokenizer), { force: true });
  for (const file of Object.values(SETTINGS)) await fetchFile(file);
  if (!(await fetchFile(TOKENIZER))) throw new Error(`there is no such model, or it has no ${TOKENIZER}`);
  for (const file of WEIGHTS) {
    if (!(await fetchFile(file))) continue;
    const files = await modelFilesIn(folder);
    replaceFile(join(folder, COMPLETE), Buffer.from(files.digest), folder, false);
    return files;
  }
  throw new Error(`it has no ONNX weights (${WEIGHTS[0]}). Name a conversion of it, such as those of Xenova`);
}
