import type { LogApi, Row, RowRef } from "../../log/log-types.js";

/**
 * The match that begins on a line. With no query, a line on which none begins gives the row before it, which is the
 * record that spans it. The rows must be in the order of their files, as those of one log and its segments are.
 */
export async function rowAtLine(log: LogApi, file: string, line: number): Promise<RowRef | null> {
  const { files, matches, query } = await log.status();
  const rank = (path: string): number => files.findIndex((status) => status.path === path);
  const rowAt = async (position: number): Promise<Row | undefined> => (await log.page(position, 1)).rows[0];

  let [low, high] = [0, matches];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const row = await rowAt(middle);
    const before = row && (row.file === file ? (row.line ?? 0) < line : rank(row.file) < rank(file));
    if (before) low = middle + 1;
    else high = middle;
  }
  const [earlier, found] = [low > 0 ? await rowAt(low - 1) : undefined, await rowAt(low)];
  if (found?.file === file && found.line === line) return found;
  return query.trim() === "" && earlier?.file === file ? earlier : null;
}
