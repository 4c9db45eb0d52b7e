import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { cutText } from "../../base/cut-text.js";
import { Refusal } from "../../base/refusal.js";
import { contentHash } from "../../runtime/typescript/content-hash.js";
import type { ModelSettings } from "../../runtime/typescript/memory-types.js";
import { type Embedder, type TextKind, unitVector } from "./embedder.js";
import { networkReason, proxiedFetch, secretIn } from "./network.js";

const TIMEOUT_MS: Record<TextKind, number> = { query: 10_000, document: 60_000 };
const RETRY_PAUSES_MS = [250, 1000];
const LONGEST_PAUSE_MS = 5000;
const MAX_DIMENSIONS = 16_384;
const QUOTED_LENGTH = 200;
/** A proxy could not reach such a server, and should not be sent its memories. */
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const answerShape = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1).max(MAX_DIMENSIONS) })),
});

type Endpoint = NonNullable<ModelSettings["endpoint"]>;

/** A service that answers `POST /embeddings` as OpenAI's does. */
export function endpointEmbedder({ model, prefixes }: ModelSettings, { url, keyEnv }: Endpoint): Embedder {
  const address = new URL(url);
  address.pathname = address.pathname.replace(/(\/embeddings)?\/*$/, "/embeddings");
  const key = keyEnv === undefined ? undefined : secretIn(keyEnv);
  if (keyEnv !== undefined && key === undefined) {
    throw new Refusal(
      `The environment variable ${keyEnv}, which should hold the key of ${address.origin}, is not set.`,
    );
  }
  return {
    id: contentHash(JSON.stringify([address.href, model, prefixes?.document ?? ""])),
    // The smallest limit among common servers.
    batchSize: 32,
    async embed(texts, kind) {
      const input = texts.map((text) => (prefixes?.[kind] ?? "") + text);
      try {
        return vectorsIn(await post(address, key, JSON.stringify({ model, input }), kind), texts.length);
      } catch (error) {
        throw new Refusal(`The endpoint ${address.origin}${address.pathname} failed: ${networkReason(error)}.`);
      }
    },
  };
}

async function post(address: URL, key: string | undefined, body: string, kind: TextKind): Promise<unknown> {
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const send = THIS_MACHINE.test(address.hostname) ? fetch : proxiedFetch;
  for (let attempt = 0; ; attempt++) {
    const signal = AbortSignal.timeout(TIMEOUT_MS[kind]);
    // A redirect would send the memories to a host that the spec does not name.
    const response = await send(address, { method: "POST", headers, body, signal, redirect: "error" });
    if (response.ok) return response.json().catch(() => signal.throwIfAborted());
    const said = await response.text();
    const pauseMs = Math.max(
      RETRY_PAUSES_MS[attempt] ?? Infinity,
      1000 * Number(response.headers.get("retry-after")) || 0,
    );
    if ((response.status !== 429 && response.status < 500) || pauseMs > LONGEST_PAUSE_MS) {
      const quoted = cutText((key ? said.replaceAll(key, "…") : said).replace(/\s+/g, " "), QUOTED_LENGTH);
      // The answer to a document may quote it, and the notice goes to readers who may not see that document.
      throw new Error(`it answered ${response.status} ${kind === "query" ? quoted : response.statusText}`.trim());
    }
    await sleep(pauseMs);
  }
}

function vectorsIn(answer: unknown, count: number): Float32Array[] {
  const data = answerShape.safeParse(answer).data?.data ?? [];
  if (data.length !== count || data.some(({ embedding }) => embedding.length !== data[0]!.embedding.length)) {
    throw new Error('its answer does not have one "embedding" in "data" for each input');
  }
  return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => unitVector(embedding));
}
