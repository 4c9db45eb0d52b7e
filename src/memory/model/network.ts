import { codeOf, messageOf } from "../../base/refusal.js";

let proxy: { key: string; agent: object } | undefined;

/** Gives up on a server that has been silent for a while, however long the whole answer takes. */
export class Watchdog {
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout;
  readonly signal = this.controller.signal;

  constructor(silenceMs: number) {
    const giveUp = (): void => this.controller.abort(new Error(`no answer for ${silenceMs / 1000} s`));
    this.timer = setTimeout(giveUp, silenceMs);
  }

  heard(): void {
    this.timer.refresh();
  }

  /** Also closes a response that was not read to its end. */
  dispose(): void {
    clearTimeout(this.timer);
    this.controller.abort();
  }
}

/** `fetch`, through the proxy that the environment names, if it names one. Node's own takes no notice of it. */
export async function proxiedFetch(url: URL, request: RequestInit): Promise<Response> {
  const [httpProxy = "", httpsProxy = ""] = ["HTTP_PROXY", "HTTPS_PROXY"].map(proxyIn);
  if (!httpProxy && !httpsProxy) return fetch(url, request);
  const undici = await import("undici");
  const key = `${httpProxy} ${httpsProxy}`;
  if (proxy?.key !== key) proxy = { key, agent: new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy }) };
  return (undici.fetch as typeof fetch)(url, { ...request, dispatcher: proxy.agent } as RequestInit);
}

/** As curl takes it: in either letter case, and with or without a scheme. An error never quotes its password. */
function proxyIn(variable: string): string | undefined {
  const given = (process.env[variable.toLowerCase()] || process.env[variable])?.trim();
  if (!given) return undefined;
  const url = given.includes("://") ? given : `http://${given}`;
  if (URL.canParse(url)) return url;
  throw new Error(`${variable} is not an address such as http://proxy:8080`);
}

/** `fetch` says only "fetch failed", and keeps the reason in the cause. */
export function networkReason(error: unknown): string {
  if (error instanceof Error && error.cause !== undefined) return networkReason(error.cause);
  return messageOf(error).replace(/\.$/, "") || (codeOf(error) ?? "the connection failed");
}

/** A secret from the environment. `fetch` would quote one that cannot stand in a header, so that is refused first. */
export function secretIn(variable: string): string | undefined {
  const secret = process.env[variable]?.trim();
  if (secret && /[^\x20-\x7e]/.test(secret)) throw new Error(`${variable} holds a character that no key has`);
  return secret || undefined;
}
