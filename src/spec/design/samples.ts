import { parseJsonTree, valueOf } from "../../base/json-tree.js";
import { lineIndex } from "../../base/line-index.js";

const MAX_SAMPLE_CHARACTERS = 2_000_000;

/** The values in pasted text: one JSON value, or one a line. */
export function readSamples(text: string): { values: unknown[]; fault?: string } {
  if (text.trim() === "") return { values: [], fault: "Paste a value first." };
  if (text.length > MAX_SAMPLE_CHARACTERS) {
    return {
      values: [],
      fault: `A sample may have ${MAX_SAMPLE_CHARACTERS / 1e6} million characters at most. Paste a part.`,
    };
  }
  const whole = read(text, 0);
  if (!whole.fault) return whole;

  const lines = text.split(/\r\n?|\n/).flatMap((line, index) => (line.trim() === "" ? [] : read(line, index)));
  if (lines[0]?.fault) return whole;
  return lines.find(({ fault }) => fault) ?? { values: lines.flatMap(({ values }) => values) };
}

function read(text: string, linesBefore: number): { values: unknown[]; fault?: string } {
  const { root, problems } = parseJsonTree(text, true);
  const [problem] = problems;
  if (!problem) return { values: root ? [valueOf(root)] : [] };
  return { values: [], fault: `Line ${linesBefore + lineIndex(text)(problem.offset).line}: ${problem.message}` };
}
