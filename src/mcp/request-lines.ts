import { Transform, type TransformCallback } from "node:stream";

const NEWLINE = 0x0a;
/** Clients put a request's id before its parameters or after them. */
const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const ID_AT_START = new RegExp(String.raw`^\s*\{[^{]*?${ID}`);
const ID_AT_END = new RegExp(String.raw`${ID}[^{}]*\}\s*$`);
const EDGE_BYTES = 256;

/**
 * Passes on whole lines, and drops those that are too long. Left to itself, the SDK copies its buffer for each chunk
 * of a long request, and hangs up on one that passes its limit.
 */
export class RequestLines extends Transform {
  private parts: Buffer[] = [];
  private bytes = 0;
  private start: string | undefined;

  constructor(
    private readonly maxBytes: number,
    private readonly refuse: (id: string | number | undefined) => void,
  ) {
    super({ readableObjectMode: true });
  }

  override _transform(chunk: Buffer, _encoding: BufferEncoding, done: TransformCallback): void {
    for (let from = 0; from < chunk.length;) {
      const until = chunk.indexOf(NEWLINE, from) + 1 || chunk.length;
      this.gather(chunk.subarray(from, until));
      if (chunk[until - 1] === NEWLINE) this.endLine();
      from = until;
    }
    done();
  }

  private gather(part: Buffer): void {
    this.parts.push(part);
    this.bytes += part.length;
    if (this.bytes <= this.maxBytes) return;
    this.start ??= Buffer.concat(this.parts, EDGE_BYTES).toString();
    this.parts = [Buffer.concat(this.parts.slice(-2)).subarray(-EDGE_BYTES)];
  }

  private endLine(): void {
    const line = Buffer.concat(this.parts);
    if (this.start === undefined) this.push(line);
    else {
      const id = (ID_AT_START.exec(this.start) ?? ID_AT_END.exec(line.toString()))?.[1];
      this.refuse(id?.startsWith('"') ? id.slice(1, -1) : id && Number(id));
    }
    [this.parts, this.bytes, this.start] = [[], 0, undefined];
  }
}
