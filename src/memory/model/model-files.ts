import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../base/decode-text.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { messageOf, Refusal } from "../../base/refusal.js";
import { hashFile } from "./hub-file.js";

/** The first that exists is used. The default model's 8-bit weights miss a cosine of 0.99 on a quarter of texts. */
export const WEIGHTS = ["onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx"];
export const TOKENIZER = "tokenizer.json";
export const SETTINGS = {
  tokenizer: "tokenizer_config.json",
  pooling: "1_Pooling/config.json",
  length: "sentence_bert_config.json",
  prompts: "config_sentence_transformers.json",
};

/** A folder in the layout of Hugging Face and sentence-transformers. */
export interface ModelFiles {
  folder: string;
  weights: string;
  /** Of the content of every file that is used. */
  digest: string;
}

export async function modelFilesIn(folder: string): Promise<ModelFiles> {
  const has = (file: string): boolean => existsSync(join(folder, file));
  if (!has("")) throw new Refusal(`The model's folder ${folder} does not exist.`);
  const weights = WEIGHTS.find(has);
  if (!weights || !has(TOKENIZER)) {
    throw new Refusal(`The model's folder ${folder} has no ${weights ? TOKENIZER : WEIGHTS.slice(0, 2).join(" or ")}.`);
  }
  const hash = createHash("sha256");
  for (const file of [weights, TOKENIZER, ...Object.values(SETTINGS)].filter(has)) {
    await hashFile(hash.update(file), join(folder, file));
  }
  return { folder, weights: join(folder, weights), digest: hash.digest("hex") };
}

/** Empty for a file that the model lacks. */
export function jsonIn({ folder }: ModelFiles, file: string): Record<string, unknown> {
  const path = join(folder, file);
  try {
    const value: unknown = existsSync(path) ? JSON.parse(decodeText(readFileSync(path))) : {};
    return isObject(value) ? value : {};
  } catch (error) {
    throw new Refusal(`${path} cannot be read: ${messageOf(error)}.`);
  }
}
