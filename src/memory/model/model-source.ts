import { isAbsolute, resolve } from "node:path";
import { messageOf, Refusal } from "../../base/refusal.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import type { ModelSettings } from "../../runtime/typescript/memory-types.js";
import { isModelFolder } from "../../spec/sections/memory.js";
import type { ProgressListener } from "../progress.js";
import type { Embedder } from "./embedder.js";
import { endpointEmbedder } from "./endpoint-embedder.js";
import { hubModel } from "./hub-model.js";
import { type ModelFiles, modelFilesIn } from "./model-files.js";
import { recipeOf } from "./model-recipe.js";
import type { OnnxModel } from "./onnx-model.js";

/** A failure that took this long is repeated for a while without trying, so that each recall does not wait it out. */
const SLOW_FAILURE_MS = 3000;
const REST_MS = 30_000;

export interface ModelSurroundings {
  /** What a relative folder starts from. */
  specFolder?: string | undefined;
  /** False forbids downloads and endpoints alike. */
  network: boolean;
  /** Why no model may be used at all. Then every recall goes by keywords, and nothing is written in the cache. */
  withoutModel?: string | undefined;
}

/** Gives the embedder that some settings name, opening it once. After a failure, a later call tries again. */
export function modelSource(
  settings: ModelSettings,
  surroundings: ModelSurroundings,
  onProgress: ProgressListener,
): () => Promise<Embedder> {
  let opening: Promise<Embedder> | undefined;
  let slowFailure: { error: unknown; until: number } | undefined;

  async function unlessResting<T>(attempt: () => Promise<T>): Promise<T> {
    const began = performance.now();
    if (slowFailure && began < slowFailure.until) throw slowFailure.error;
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() - began > SLOW_FAILURE_MS) slowFailure = { error, until: performance.now() + REST_MS };
      throw error;
    }
  }

  async function open(): Promise<Embedder> {
    const embedder = await unlessResting(() => openEmbedder(settings, surroundings, onProgress));
    return { ...embedder, embed: (texts, kind) => unlessResting(() => embedder.embed(texts, kind)) };
  }

  return () =>
    (opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    }));
}

async function openEmbedder(
  settings: ModelSettings,
  { specFolder, network, withoutModel }: ModelSurroundings,
  onProgress: ProgressListener,
): Promise<Embedder> {
  if (withoutModel !== undefined) throw new Refusal(withoutModel);
  const { model, endpoint } = settings;
  if (endpoint && !network) throw new Refusal(`${model} is at an endpoint, and the network may not be used here.`);
  if (endpoint) return endpointEmbedder(settings, endpoint);
  if (!isModelFolder(model)) return localEmbedder(await hubModel(model, network, onProgress), settings);
  if (specFolder === undefined && !isAbsolute(model)) {
    throw new Refusal(`The model's folder ${model} is relative to the spec, which is not here. Give an absolute path.`);
  }
  return localEmbedder(await modelFilesIn(resolve(specFolder ?? "", model.replaceAll("\\", "/"))), settings);
}

/** The weights are loaded at the first text, so an index that is whole costs no memory until a query comes. */
function localEmbedder(files: ModelFiles, { prefixes }: ModelSettings): Embedder {
  const recipe = recipeOf(files, prefixes);
  let loading: Promise<OnnxModel> | undefined;
  return {
    id: contentHash(JSON.stringify([files.digest, recipe.prefixes.document])),
    batchSize: 16,
    async embed(texts, kind) {
      try {
        loading ??= import("./onnx-model.js").then(({ OnnxModel }) => OnnxModel.load(files, recipe));
        return await (await loading).embed(texts.map((text) => recipe.prefixes[kind] + text));
      } catch (error) {
        throw new Refusal(`The model ${files.weights} cannot be run: ${messageOf(error).replace(/\.$/, "")}.`);
      }
    },
  };
}
