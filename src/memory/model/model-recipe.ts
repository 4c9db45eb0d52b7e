import { isObject } from "../../runtime/typescript/json-value.js";
import { Refusal } from "../../base/refusal.js";
import type { ModelSettings } from "../../runtime/typescript/memory-types.js";
import type { TextKind } from "./embedder.js";
import { jsonIn, type ModelFiles, SETTINGS } from "./model-files.js";

/** What the default model was published with. Its ONNX conversion does not say. */
const DEFAULT_MAX_TOKENS = 256;

/** Makes one number of a dimension's values, one for each token. */
type Pooling = (values: number[]) => number;

const sum: Pooling = (values) => values.reduce((total, value) => total + value, 0);
/** Vectors are scaled to length 1 afterwards, so a sum serves for any mean. */
export const POOLINGS = {
  cls: (values) => values[0]!,
  lasttoken: (values) => values.at(-1)!,
  max: (values) => Math.max(...values),
  weightedmean: (values) => sum(values.map((value, index) => value * (index + 1))),
  mean: sum,
} satisfies Record<string, Pooling>;

/** How sentence-transformers would use a model, as far as its files say. */
export interface Recipe {
  pooling: keyof typeof POOLINGS;
  maxTokens: number;
  lowerCase: boolean;
  prefixes: Record<TextKind, string>;
}

export function recipeOf(files: ModelFiles, given: ModelSettings["prefixes"]): Recipe {
  const { max_seq_length: stated, do_lower_case: lowerCase } = jsonIn(files, SETTINGS.length);
  const longest = Number(jsonIn(files, SETTINGS.tokenizer).model_max_length) || Infinity;
  const { prompts, default_prompt_name: fallback } = jsonIn(files, SETTINGS.prompts);
  const prompt = (...names: string[]): string =>
    [...names, String(fallback)]
      .map((name) => isObject(prompts) && prompts[name])
      .find((text): text is string => typeof text === "string" && text !== "") ?? "";
  return {
    pooling: poolingOf(files),
    maxTokens: Math.min(Number(stated) || DEFAULT_MAX_TOKENS, longest),
    lowerCase: lowerCase === true,
    prefixes: {
      query: given?.query ?? prompt("query"),
      document: given?.document ?? prompt("document", "passage", "corpus"),
    },
  };
}

/** Older files have a flag for each mode, such as `pooling_mode_cls_token`, and newer ones name it in `pooling_mode`. */
function poolingOf(files: ModelFiles): Recipe["pooling"] {
  const { pooling_mode: named, ...flags } = jsonIn(files, SETTINGS.pooling);
  const flagged = Object.keys(flags).filter((key) => key.startsWith("pooling_mode_") && flags[key] === true);
  const modes = (named ? ([named].flat() as string[]) : flagged).map((mode) =>
    String(mode).replace(/^pooling_mode_|(_sqrt_len)?_tokens?$/g, ""),
  );
  const [mode = "mean"] = modes;
  if (modes.length <= 1 && Object.hasOwn(POOLINGS, mode)) return mode as Recipe["pooling"];
  throw new Refusal(`The model in ${files.folder} pools by ${modes.join(" and ")}, which is not supported.`);
}
