import { generatedLog } from "../log/generate-log.js";
import { median, printTable, verdict } from "../report.js";
import type { Stage } from "./stage.js";

const ROUNDS = 5;
const MUST = 1.5;

/** From Show Events to painted rows, with no index in the cache. The two logs take turns. */
export async function firstRows(stage: Stage): Promise<void> {
  const timeToRows = async (path: string): Promise<number> => {
    stage.forgetIndexes();
    const { panel, began } = await stage.show(path);
    return (await panel.frame.evaluate<number>("firstRowsPainted")) - began;
  };

  const rows = [];
  for (const { path, dialect, title } of stage.bigLogs.slice(-2)) {
    const [small, large]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      // Closing a large log is not to be charged to the small one.
      await stage.show(generatedLog(100));
      small.push(await timeToRows(generatedLog(1000, dialect)));
      large.push(await timeToRows(path));
    }
    const ratio = median(large) / median(small);
    rows.push([title, median(large), median(small), ratio, verdict(ratio <= MUST)]);
  }
  printTable("First rows on screen", ["Log", "ms", "1,000 events, ms", "Ratio", `Within ${MUST}×`], rows);
}
