import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CASTINGS, checksOf, withoutFence } from "./checks.js";
import { Rig } from "./rig.js";
import { storm } from "./storm.js";

const SEED = 20_260_301;

describe.skipIf(process.platform === "win32")("faults", { timeout: 600_000 }, () => {
  let rig: Rig;
  beforeAll(async () => void (rig = await Rig.open(SEED)));
  afterAll(() => rig.close());

  describe.each(CASTINGS)("in $victim, followed by $others", (casting) => {
    test.for(checksOf(casting))("$name", async (check) => {
      expect(await check.run(rig, false)).toEqual([]);
    });

    test("without the fence, an acknowledged update is lost", async () => {
      expect(await withoutFence(rig, casting)).toContainEqual(expect.stringContaining("is in the file 0 times"));
    });
  });

  test("at random, with rotations, deleted heads, hand edits and clock jumps", async () => {
    expect(await storm(rig, { kills: 20, pauses: 40 })).toEqual([]);
  });

  test("at random, beside proper-lockfile and O_EXCL writers", async () => {
    expect(await storm(rig, { kills: 5, pauses: 15, foreign: true })).toEqual([]);
    expect(Math.min(rig.counted("proper-lockfile calls"), rig.counted("o-excl calls"))).toBeGreaterThan(0);
  });
});
