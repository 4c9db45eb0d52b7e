// Stand-ins for an embedding service and for the model hub, on the loopback interface.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { onTestFinished } from "vitest";

export async function serve(answer: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as any).port}`, close, server };
}

/** Tunnels to this machine's ports, for the user `me` alone. */
export async function proxyServer() {
  const { url, server } = await serve((_, response) => response.writeHead(405).end());
  const targets = new Set<string>();
  server.on("connect", ({ url: target, headers }, client) => {
    if (headers["proxy-authorization"] !== `Basic ${btoa("me:made-up")}`) return client.end("HTTP/1.1 407 No\r\n\r\n");
    targets.add(target);
    const onward = connect(Number(target.split(":")[1]), "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(onward).pipe(client);
    onTestFinished(() => void [client, onward].map((socket) => socket.destroy()));
  });
  return { host: new URL(url).host, targets };
}

/** Its vectors count words, so texts are near if they share some. `before` may hold a request up, or answer it. */
export async function embeddingService() {
  const service = {
    dimensions: 250,
    requests: [] as { path: string; key: string | undefined; model: string; input: string[] }[],
    before: (_input: string[], _response: ServerResponse): unknown => undefined,
    inputs: () => service.requests.flatMap(({ input }) => input),
  };
  const { url, close } = await serve(async (request, response) => {
    const body: any = await json(request).catch(() => undefined);
    if (!body) return;
    service.requests.push({ path: request.url!, key: request.headers.authorization, ...body });
    await service.before(body.input, response);
    if (response.writableEnded) return;
    const data = body.input.map((text: string, index: number) => {
      const embedding = new Array(service.dimensions).fill(0);
      for (const word of text.toLowerCase().match(/\w+/g) ?? []) embedding[crc32(word) % service.dimensions] += 3;
      return { index, embedding };
    });
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  return Object.assign(service, { url, close, settings: { model: "words", endpoint: { url: `${url}/v1` } } });
}

/** Like Hugging Face, it redirects for the weights to another host, and states their checksum in the redirect. */
export async function modelHub(files: Record<string, Buffer>) {
  const hub = {
    requests: [] as { file: string; host: "hub" | "store"; range: string | undefined; token: string | undefined }[],
    send: (bytes: Buffer, response: ServerResponse): unknown => response.end(bytes),
    honoursRange: true,
    ranges: () => hub.requests.filter(({ host }) => host === "store").map(({ range }) => range),
  };
  function note(host: "hub" | "store", { url, headers }: IncomingMessage) {
    const file = url!.replace(/^\/(acme\/small\/resolve\/main\/)?/, "");
    hub.requests.push({ file, host, range: headers.range, token: headers.authorization });
    return { file, content: files[file] };
  }
  const store = await serve((request, response) => {
    const content = note("store", request).content!;
    const from = hub.honoursRange ? Number(/\d+/.exec(request.headers.range ?? "0")) : 0;
    if (from >= content.length) return response.writeHead(416).end();
    const range = from > 0 && { "content-range": `bytes ${from}-${content.length - 1}/${content.length}` };
    response.writeHead(range ? 206 : 200, { "content-length": content.length - from, ...range });
    return hub.send(content.subarray(from), response);
  });
  const { url } = await serve((request, response) => {
    const { file, content } = note("hub", request);
    if (!content) return response.writeHead(404).end();
    const gitId = createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
    if (!file.endsWith(".onnx")) return response.writeHead(200, { etag: `"${gitId}"` }).end(content);
    const checksum = createHash("sha256").update(content).digest("hex");
    return response.writeHead(302, { location: `${store.url}/${file}`, "x-linked-etag": `"${checksum}"` }).end();
  });
  return Object.assign(hub, { url, storeHost: new URL(store.url).host });
}
