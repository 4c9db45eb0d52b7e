import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hubModel } from "../../src/memory/model/hub-model.js";
import { modelSource } from "../../src/memory/model/model-source.js";
import { workspace } from "../support/workspace.js";
import { FILE, lines, memoryFleet, offline, specWith, started, stubEnv } from "./fleet.js";
import { embeddingService, modelHub, proxyServer, serve } from "./servers.js";

const WEIGHTS = "onnx/model.onnx";
const fetchModel = (network = true) => hubModel("acme/small", network, () => undefined);

async function setUp() {
  const files = { "tokenizer.json": Buffer.from("{}"), [WEIGHTS]: randomBytes(300_000) };
  const folder = join(offline(), "models", "acme--small");
  const hub = await modelHub(files);
  stubEnv({ HF_HUB_OFFLINE: undefined, HF_ENDPOINT: `${hub.url}/` });
  const part = join(folder, `${WEIGHTS}.part`);
  const partSize = () => statSync(part, { throwIfNoEntry: false })?.size;
  const isWhole = () => readFileSync(join(folder, WEIGHTS)).equals(files[WEIGHTS]);
  /** The next transfer is cut once this much has been saved. */
  function cutAt(size: number, then = () => undefined as unknown) {
    const { send } = hub;
    hub.send = async (bytes, response) => {
      hub.send = send;
      response.write(bytes.subarray(0, size));
      await expect.poll(partSize, { interval: 5 }).toBe(size);
      then();
      response.destroy();
    };
  }
  return { hub, files, folder, partSize, isWhole, cutAt };
}

test("a download that is killed is resumed, by one of the processes that need it", async () => {
  const { hub, folder, isWhole, cutAt } = await setUp();
  const root = workspace({ "state-spec.json": specWith({ model: "acme/small" }) });
  const first = started(root, ["memory", "index"]);
  cutAt(100_000, () => first.child.kill("SIGKILL"));
  await first.ended;
  // Its lock would take five seconds to go stale.
  utimesSync(`${folder}.lock`, 0, 0);

  const others = await Promise.all([0, 1].map(() => started(root, ["memory", "index", "--json"]).ended));
  for (const { stdout } of others) expect(JSON.parse(stdout).collections).toMatchObject([{ model: "acme/small" }]);
  const said = others.map(({ stderr }) => stderr).join("");
  expect(said).toContain(
    `Downloading the embedding model acme/small from ${new URL(hub.url).host}: 100 KB of 300 KB (33%)`,
  );
  expect(said).toContain("300 KB of 300 KB (100%)");
  expect([hub.ranges(), isWhole()]).toEqual([[undefined, "bytes=100000-"], true]);
});

test.each([true, false])(
  "a dropped connection is taken up again (the server honours ranges: %s)",
  async (honoursRange) => {
    const { hub, isWhole, cutAt } = await setUp();
    stubEnv({ HF_TOKEN: "made-up-token" });
    hub.honoursRange = honoursRange;
    cutAt(50_000);
    await fetchModel();
    expect([hub.ranges(), isWhole()]).toEqual([[undefined, "bytes=50000-"], true]);
    const tokens = new Set(hub.requests.map(({ host, token }) => `${host} ${token}`));
    expect([...tokens]).toEqual(["hub Bearer made-up-token", "store undefined"]);
  },
);

test("a file that changes on the hub meanwhile is not spliced", async () => {
  const { files, isWhole, cutAt } = await setUp();
  cutAt(50_000, () => (files[WEIGHTS] = randomBytes(200_000)));
  await fetchModel();
  expect(isWhole()).toBe(true);
});

test("wrong bytes are never kept, whether they arrive so or are damaged later", async () => {
  const { hub, folder, isWhole } = await setUp();
  const { send } = hub;
  hub.send = (bytes, response) => response.end(Buffer.alloc(bytes.length));
  await expect(fetchModel()).rejects.toThrow("checksum");
  expect(existsSync(join(folder, WEIGHTS))).toBe(false);
  hub.send = send;
  const { digest } = await fetchModel();
  truncateSync(join(folder, WEIGHTS), 1000);
  expect([(await fetchModel()).digest, isWhole()]).toEqual([digest, true]);
});

test("a network's sign-in page is not kept as the model", async () => {
  const { hub, isWhole } = await setUp();
  const portal = await serve((_, response) => response.setHeader("content-type", "text/html").end("<p>Sign in</p>"));
  stubEnv({ HF_ENDPOINT: portal.url });
  await expect(fetchModel()).rejects.toThrow("it answered with a web page");
  stubEnv({ HF_ENDPOINT: hub.url });
  await fetchModel();
  expect(isWhole()).toBe(true);
});

test("a download goes through the environment's proxy, and a call to an endpoint on this machine does not", async () => {
  const { hub, isWhole } = await setUp();
  const { host, targets } = await proxyServer();
  stubEnv({ HTTP_PROXY: "http://me:made-up@[" });
  await expect(fetchModel()).rejects.toThrow(/: HTTP_PROXY is not an address such as http:\/\/proxy:8080\.$/);
  stubEnv({ HTTP_PROXY: `http://${host}` });
  await expect(fetchModel()).rejects.toThrow("Proxy response (407)");
  expect(hub.requests).toEqual([]);

  stubEnv({ HTTP_PROXY: `me:made-up@${host}` });
  await fetchModel();
  await (
    await modelSource((await embeddingService()).settings, { network: true }, () => undefined)()
  ).embed(["a"], "query");
  expect([isWhole(), [...targets]]).toEqual([true, [new URL(hub.url).host, hub.storeHost]]);
});

test("where the network is forbidden the hub is not asked, and a model that is there still serves", async () => {
  const { hub } = await setUp();
  await expect(fetchModel(false)).rejects.toThrow("the network may not be used");
  expect(hub.requests).toEqual([]);
  const files = await fetchModel();
  hub.requests.length = 0;
  expect([await fetchModel(false), await fetchModel(), hub.requests]).toEqual([files, files, []]);
});

test("a model that is unknown, cannot be reached or cannot be run leaves keywords, and the reason", async () => {
  await setUp();
  const noticeWith = async (model: string) => {
    const { results, mode, notice } = await memoryFleet({ model }, { files: { [FILE]: lines("otter") } }).recall(
      "otter",
    );
    expect([results.length, mode]).toEqual([1, "keywords"]);
    return notice;
  };
  expect(await noticeWith("acme/typo")).toContain("there is no such model");
  expect(await noticeWith("acme/small")).toContain("model.onnx cannot be run");
  expect(await noticeWith("./absent")).toContain("absent does not exist");
  const { url } = await serve(() => undefined);
  stubEnv({ HF_ENDPOINT: url, HF_HUB_DOWNLOAD_TIMEOUT: "0.1" });
  expect(await noticeWith("acme/other")).toContain(
    `could not be downloaded from ${new URL(url).host}: no answer for 0.1 s`,
  );
});
