/** Past this many edits, the lines between the first and the last difference all count as replaced. */
const MAX_EDITS = 2000;
const CONTEXT_LINES = 3;

export interface DiffLine {
  sign: " " | "-" | "+";
  text: string;
}

/** With their line breaks, so that a change of one is a change. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

/** All lines of both texts, in order, with the fewest marked as removed and added. */
export function diffLines(before: readonly string[], after: readonly string[]): DiffLine[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, now] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  return [
    ...signed(" ", before.slice(0, head)),
    ...(shortestEdit(old, now) ?? [...signed("-", old), ...signed("+", now)]),
    ...signed(" ", before.slice(before.length - tail)),
  ];
}

/** The hunks of a unified diff. */
export function unifiedDiff(before: string, after: string): string[] {
  const lines = diffLines(linesOf(before), linesOf(after));
  const isShown = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(({ sign }) => sign !== " ");
  const output: string[] = [];
  let [oldLine, newLine] = [0, 0];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const shown = isShown(start);
    while (end < lines.length && isShown(end) === shown) end++;
    const hunk = lines.slice(start, end);
    const oldCount = hunk.filter(({ sign }) => sign !== "+").length;
    const newCount = hunk.filter(({ sign }) => sign !== "-").length;
    if (shown) output.push(`@@ -${rangeText(oldLine, oldCount)} +${rangeText(newLine, newCount)} @@`);
    for (const { sign, text } of shown ? hunk : []) {
      output.push(sign + text.replace(/\n$/, ""));
      if (!text.endsWith("\n")) output.push("\\ No newline at end of file");
    }
    oldLine += oldCount;
    newLine += newCount;
  }
  return output;
}

function rangeText(linesBefore: number, count: number): string {
  return `${count === 0 ? linesBefore : linesBefore + 1},${count}`;
}

function signed(sign: DiffLine["sign"], lines: readonly string[]): DiffLine[] {
  return lines.map((text) => ({ sign, text }));
}

/** Myers's algorithm. `rounds[d][i]` is how far into `old` d edits get, of which i are removals. */
function shortestEdit(old: string[], now: string[]): DiffLine[] | undefined {
  const rounds: Int32Array[] = [];
  for (let edits = 0; edits <= MAX_EDITS; edits++) {
    const round = new Int32Array(edits + 1);
    rounds.push(round);
    for (let removals = 0; removals <= edits; removals++) {
      const diagonal = 2 * removals - edits;
      let x = lastEdit(rounds, edits, removals).x;
      while (x < old.length && x - diagonal < now.length && old[x] === now[x - diagonal]) x++;
      round[removals] = x;
      if (x === old.length && x - diagonal === now.length) return traceBack(rounds, removals, old, now);
    }
  }
  return undefined;
}

/** Whether the best path's last edit is a removal, and where in `old` that edit ends. */
function lastEdit(rounds: Int32Array[], edits: number, removals: number): { isRemoval: boolean; x: number } {
  const earlier = rounds[edits - 1];
  if (!earlier) return { isRemoval: false, x: 0 };
  const [byRemoval, byAddition] = [(earlier[removals - 1] ?? -2) + 1, earlier[removals] ?? -1];
  return { isRemoval: byRemoval > byAddition, x: Math.max(byRemoval, byAddition) };
}

function traceBack(rounds: Int32Array[], allRemovals: number, old: string[], now: string[]): DiffLine[] {
  const lines: DiffLine[] = [];
  for (let edits = rounds.length - 1, removals = allRemovals; edits >= 0; edits--) {
    const { isRemoval, x } = lastEdit(rounds, edits, removals);
    for (let at = rounds[edits]![removals]! - 1; at >= x; at--) lines.push({ sign: " ", text: old[at]! });
    if (edits === 0) break;
    lines.push(isRemoval ? { sign: "-", text: old[x - 1]! } : { sign: "+", text: now[x - 2 * removals + edits - 1]! });
    if (isRemoval) removals--;
  }
  return lines.reverse();
}
