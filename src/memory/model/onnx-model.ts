import { readFile } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { packagePath } from "../../base/package-path.js";
import { inTurn } from "../../runtime/typescript/turns.js";
import { unitVector } from "./embedder.js";
import { jsonIn, type ModelFiles, SETTINGS, TOKENIZER } from "./model-files.js";
import { POOLINGS, type Recipe } from "./model-recipe.js";

/** Short texts share a run, which saves reading the weights again. A recall may wait for one run, so it stays small. */
const TOKENS_PER_RUN = 192;

/** What is used of the tokenizer, whose own declarations do not resolve under NodeNext. */
interface Encoder {
  encode(text: string): { ids: number[] };
}

/** All sessions share one WebAssembly stack, which a call uses across its awaits. */
const alone = <T>(call: () => Promise<T>): Promise<T> => inTurn("onnxruntime", call, () => 0);

export class OnnxModel {
  /** How many special tokens close every text, and so must outlast a cut. */
  private readonly closing: number;

  private constructor(
    private readonly session: InferenceSession,
    private readonly tokenizer: Encoder,
    private readonly recipe: Recipe,
  ) {
    const empty = tokenizer.encode("").ids;
    this.closing = empty.length > 0 && tokenizer.encode("a").ids.at(-1) === empty.at(-1) ? 1 : 0;
  }

  static async load(files: ModelFiles, recipe: Recipe): Promise<OnnxModel> {
    // Its other threads would spin while they wait, in every server of the fleet.
    env.wasm.numThreads = 1;
    env.logLevel = "error";
    env.wasm.wasmBinary ??= await readFile(packagePath("dist", "onnxruntime.wasm"));
    const TypedTokenizer = Tokenizer as new (definition: object, settings: object) => Encoder;
    const tokenizer = new TypedTokenizer(jsonIn(files, TOKENIZER), jsonIn(files, SETTINGS.tokenizer));
    const weights = await readFile(files.weights);
    const session = await alone(() => InferenceSession.create(weights, { logSeverityLevel: 3 }));
    return new OnnxModel(session, tokenizer, recipe);
  }

  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    const waiting = texts.map((text, index) => ({ index, ids: this.idsOf(text) }));
    waiting.sort((a, b) => b.ids.length - a.ids.length);
    const vectors = new Array<Float32Array>(texts.length);
    while (waiting.length > 0) {
      const batch = waiting.splice(0, Math.max(1, Math.floor(TOKENS_PER_RUN / waiting[0]!.ids.length)));
      (await this.run(batch.map(({ ids }) => ids))).forEach((vector, row) => (vectors[batch[row]!.index] = vector));
      if (waiting.length > 0) await nextTurn();
    }
    return vectors;
  }

  private idsOf(text: string): number[] {
    const { maxTokens, lowerCase } = this.recipe;
    const { ids } = this.tokenizer.encode(lowerCase ? text.toLowerCase() : text);
    if (ids.length > maxTokens) ids.splice(maxTokens - this.closing, ids.length - maxTokens);
    return ids;
  }

  /** The longest row comes first. */
  private async run(rows: number[][]): Promise<Float32Array[]> {
    const width = rows[0]!.length;
    const tensor = (valueAt: (row: number[], at: number) => number): Tensor => {
      const values = rows.flatMap((row) => Array.from({ length: width }, (_, at) => BigInt(valueAt(row, at))));
      return new Tensor("int64", BigInt64Array.from(values), [rows.length, width]);
    };
    const inputs = Object.entries({
      input_ids: tensor((row, at) => row[at] ?? 0),
      attention_mask: tensor((row, at) => Number(at < row.length)),
      token_type_ids: tensor(() => 0),
      position_ids: tensor((_, at) => at),
    }).filter(([name]) => this.session.inputNames.includes(name));
    const outputs = await alone(() => this.session.run(Object.fromEntries(inputs)));
    const output = outputs.sentence_embedding ?? outputs.last_hidden_state ?? outputs.token_embeddings;
    if (output?.type !== "float32") throw new Error("it gives no embeddings of 32-bit floats");

    const data = output.data as Float32Array;
    const size = output.dims.at(-1)!;
    const pool = POOLINGS[this.recipe.pooling];
    return rows.map((ids, row) => {
      if (output.dims.length === 2) return unitVector(data.subarray(row * size, (row + 1) * size));
      const pooled = (dimension: number): number =>
        pool(ids.map((_, at) => data[(row * width + at) * size + dimension]!));
      return unitVector(Array.from({ length: size }, (_, dimension) => pooled(dimension)));
    });
  }
}
