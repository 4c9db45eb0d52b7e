/** Who holds a lock: the name of the one folder inside it. */
export interface LockToken {
  /** Epoch milliseconds at which the lease began. */
  since: number;
  pid: number;
  host: string;
  agent: string;
  nonce: string;
}

/** Keeps the whole token within the 255 bytes of a file name. */
const LONGEST_FIELD = 96;
const TOKEN = /^(\d{1,16})~(\d{1,10})~([^~]*)~([^~]*)~([^~]+)(?:~.*)?$/s;

/** `<since>~<pid>~<host>~<agent>~<nonce>`. */
export function encodeToken({ since, pid, host, agent, nonce }: LockToken): string {
  return `${since}~${pid}~${encodeField(host)}~${encodeField(agent)}~${nonce}`;
}

/** Undefined for a name that is not a token. Fields after the nonce are left to later formats. */
export function parseToken(name: string): LockToken | undefined {
  const [, since, pid, host = "", agent = "", nonce] = TOKEN.exec(name) ?? [];
  if (nonce === undefined) return undefined;
  try {
    const names = { host: decodeURIComponent(host), agent: decodeURIComponent(agent) };
    return { since: Number(since), pid: Number(pid), ...names, nonce };
  } catch {
    return undefined;
  }
}

export interface Observer {
  now: number;
  leaseMs: number;
  host: string;
  isDead: (pid: number) => boolean;
}

/** Why a token may be taken over, if it may. A lease that begins far in the future is from before a clock jump. */
export function staleness(token: LockToken, observer: Observer): "dead" | "expired" | undefined {
  if (encodeField(token.host) === encodeField(observer.host) && observer.isDead(token.pid)) return "dead";
  return Math.abs(observer.now - token.since) > observer.leaseMs ? "expired" : undefined;
}

function encodeField(text: string): string {
  if (/^[\w.-]*$/.test(text)) return text.slice(0, LONGEST_FIELD);
  let field = "";
  for (const character of text) {
    const encoded = /[\w.-]/.test(character) ? character : percentEncoded(character);
    if (field.length + encoded.length > LONGEST_FIELD) break;
    field += encoded;
  }
  return field;
}

function percentEncoded(character: string): string {
  const bytes = Array.from(new TextEncoder().encode(character));
  return bytes.map((byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join("");
}
