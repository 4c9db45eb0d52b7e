import type { Command } from "commander";
import { decodeText } from "../../base/decode-text.js";
import { Refusal } from "../../base/refusal.js";
import { blameOf } from "../../fleet/past/blame.js";
import { withPast } from "../../fleet/past/open-past.js";
import { addressOf, type Target, targetOf } from "../../fleet/past/target.js";
import { targetAt } from "../../fleet/past/value-at.js";
import { JsonIndex } from "../../fleet/state/json-index.js";
import { previewOf, type Span } from "../../fleet/state/json-members.js";
import { type Blamed, type BlameNode, childOf } from "../../history/blame/blame-tree.js";
import { linesOf } from "../../history/replay/line-diff.js";
import { pointerTo } from "../../runtime/typescript/json-patch.js";
import { shellWord } from "../../runtime/typescript/shell-word.js";
import type { GlobalOptions } from "../command.js";
import { printColumns, printError, printJson } from "../output.js";
import { defaultPoint, pointOf, selectorOf, subjectOf } from "./asking.js";
import { addressJson, originCells, originJson } from "./printing.js";

const PREVIEW_LENGTH = 60;

interface Field {
  /** A JSON Pointer from the piece. In a text, `line` says where instead. */
  path: string;
  line?: number;
  /** Empty for an object or a list that has members, which are listed after it. */
  preview: string;
  last: Blamed;
}

export async function printBlame(piece: string, command: Command): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions>();
  const asked = pointOf(command, "at");
  await withPast(subjectOf(options), (past) => {
    const selector = selectorOf(piece, past, options);
    const target = targetOf(past, selector);
    const point = asked ?? defaultPoint(past, target, options);
    const { tree, bytes, caveat } = blameOf(past, target, point, selector.run);
    if (!tree || !bytes)
      throw new Refusal(
        `${target.label} has no value to blame. For its past, run: fleetstate revisions ${shellWord(piece)}`,
      );
    if (caveat) printError(caveat);
    const fields = fieldsOf(target, tree, bytes);
    if (options.json) {
      const address = addressJson(addressOf(targetAt(target, point)));
      return printJson({ ...address, fields: fields.map(fieldJson), caveats: caveat ? [caveat] : [] });
    }

    printColumns([
      [target.format === "text" ? "LINE" : "FIELD", "REV", "AGENT", "RUN", "TIME", "VALUE"],
      ...fields.map(cellsOf),
    ]);
    for (const reason of new Set(fields.flatMap(({ last }) => ("unknown" in last ? last.unknown : []))))
      printError(`Unknown: ${reason}`);
  });
}

function fieldsOf({ format }: Target, tree: BlameNode, bytes: Buffer): Field[] {
  const whole: Field = { path: "", preview: "", last: tree.last };
  if (format === "binary" || !tree.children) return [whole];
  const text = decodeText(bytes);
  if (format === "json") {
    const index = new JsonIndex(text);
    return [...jsonFields(index, index.root, tree, "")];
  }
  const lines = linesOf(text).map((line, index): Field => {
    const place = format === "text" ? { path: "", line: index + 1 } : { path: `/${index}` };
    return { ...place, preview: line.trimEnd(), last: childOf(tree, index)!.last };
  });
  return [whole, ...lines];
}

function* jsonFields(index: JsonIndex, span: Span, node: BlameNode, path: string): Generator<Field> {
  const members = index.members(span);
  yield { path, preview: members.length > 0 ? "" : previewOf(index.text, span, PREVIEW_LENGTH), last: node.last };
  for (const member of members)
    yield* jsonFields(index, member, childOf(node, member.key)!, pointerTo(path, member.key));
}

function cellsOf({ path, line, preview, last }: Field): string[] {
  const origin = "unknown" in last ? ["?", "(unknown)", "?", "?"] : originCells(last);
  return [String(line ?? (path || "(whole)")), ...origin, preview];
}

function fieldJson({ path, line, last }: Field): object {
  const [origin, unknown] = "unknown" in last ? [{}, last.unknown] : [last, null];
  return { path, line: line ?? null, ...originJson(origin), unknown };
}
