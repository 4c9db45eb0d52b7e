import * as z from "zod";
import { cutText } from "../../base/cut-text.js";
import { decodeText } from "../../base/decode-text.js";
import { Refusal } from "../../base/refusal.js";
import { blameOf } from "../../fleet/past/blame.js";
import { withPast } from "../../fleet/past/open-past.js";
import { NOW, parsePoint, type Point, POINT_FORMS } from "../../fleet/past/point.js";
import { listRevisions } from "../../fleet/past/revision-list.js";
import { type Past, type Target, targetOf } from "../../fleet/past/target.js";
import { jsonTextOf, valueAt } from "../../fleet/past/value-at.js";
import { type Blamed, nodeAt } from "../../history/blame/blame-tree.js";
import { pointerTo } from "../../runtime/typescript/json-patch.js";
import { DEFAULT_LIMIT, nextCursor, Page, pageInput, pageOf, pageOutput, positionOf } from "../paging.js";
import type { ServedFleet } from "../served-fleet.js";
import { type CallContext, defineTool, type Toolset } from "../tool.js";
import { stepsOf, valuePage } from "../value-page.js";
import { pieceChoice, pieceInput, requireMember } from "./piece-arguments.js";
import { valueInput, valueOutput } from "./state-read.js";

const MAX_CAVEATS = 10;
const pastInput = {
  ...pieceInput,
  run: z.string().optional().describe("The run, for a piece that has a file in each. Default: the present one."),
};
const caveats = z.array(z.string()).describe("What history cannot tell.");

export const historyTools: Toolset = (fleet) => {
  if (fleet.pieces.length === 0) return [];
  const shared = { effect: "reads", schemas: pieceChoice(fleet.pieces) } as const;
  return [
    defineTool(fleet, {
      ...shared,
      name: "state_revisions",
      title: "List a piece's revisions",
      description:
        "A piece's revisions, the latest first: who made each, when, in which run, and the fields it changed.",
      input: { ...pastInput, ...pageInput },
      output: { revisions: z.array(z.looseObject({ rev: z.int(), agent: z.string() })), caveats, nextCursor },
      run: ({ limit = DEFAULT_LIMIT, cursor, ...asked }, context) =>
        inPast(fleet, asked, context, (past, target) => {
          const run = target.run === undefined ? asked.run : undefined;
          const { revisions, hasMore, gaps } = listRevisions(past, target, { run, limit, before: positionOf(cursor) });
          const page = new Page<{ rev: number; agent: string }>(limit);
          const allFit = revisions.every(({ piece, ...revision }) => page.add({ ...revision, ...originOf(revision) }));
          const nextCursor = hasMore || !allFit ? String(page.items.at(-1)?.rev) : undefined;
          return { revisions: page.items, caveats: gaps.slice(0, MAX_CAVEATS), nextCursor };
        }),
    }),
    defineTool(fleet, {
      ...shared,
      name: "state_at",
      title: "Read a past value",
      description:
        "The value that a piece had at a revision, at a time, at a run's end, or before an agent last started.",
      input: { ...pastInput, at: z.union([z.string(), z.int()]).describe(`The point: ${POINT_FORMS}.`), ...valueInput },
      output: {
        rev: z.int().optional(),
        status: z.string().optional().describe("missing: it had no value then."),
        caveats,
        ...valueOutput,
      },
      run: ({ at, path, cursor, ...asked }, context) =>
        inPast(fleet, asked, context, (past, target) => {
          const { bytes, rev, write, caveats } = valueAt(past, target, pointOf(fleet, at), asked.run);
          const about = { rev, agent: write?.agent, note: write?.note, caveats: caveats.slice(0, MAX_CAVEATS) };
          if (!bytes) return { ...about, status: "missing" };
          const page = valuePage(
            valueOf(target, bytes),
            { path, cursor },
            target.format === "records" ? undefined : rev,
          );
          return { ...about, status: write?.status ?? undefined, ...page };
        }),
    }),
    defineTool(fleet, {
      ...shared,
      name: "state_blame",
      title: "Tell who changed each field",
      description:
        "Who last changed each field of a piece, each line of a text, or each record. Give path to go deeper.",
      input: { ...pastInput, path: valueInput.path, ...pageInput },
      output: { last: z.looseObject({}), fields: z.array(z.looseObject({})), caveats, ...pageOutput },
      run: ({ path = "", limit, cursor, ...asked }, context) =>
        inPast(fleet, asked, context, (past, target) => {
          const { tree, caveat } = blameOf(past, target, NOW, asked.run);
          const node = nodeAt(tree, stepsOf(path));
          if (!node) throw new Refusal(`${target.label} has nothing to blame${path && ` at ${cutText(path, 200)}`}.`);
          const fields = [...(node.children?.entries() ?? [])].map(([key, { last }]) => ({
            ...(target.format === "text" ? { line: Number(key) + 1 } : { path: pointerTo(path, key) }),
            ...originOf(last),
          }));
          const page = pageOf("fields", fields, { limit, cursor });
          return { last: originOf(node.last), ...page, caveats: caveat ? [caveat] : [] };
        }),
    }),
  ];
};

function inPast<Answer>(
  fleet: ServedFleet,
  { piece, name, run }: { piece: string; name?: string; run?: string },
  { sitting }: CallContext,
  answer: (past: Past, target: Target) => Answer,
): Promise<Answer> {
  requireMember(fleet.piece(piece), name);
  return withPast(fleet.subject, (past) =>
    answer(past, targetOf(past, { target: piece, name, run: run ?? sitting.run })),
  );
}

function pointOf(fleet: ServedFleet, at: string | number): Point {
  const point = parsePoint(String(at));
  if (!point) throw new Refusal(`at takes ${POINT_FORMS}, not ${JSON.stringify(cutText(String(at), 80))}.`);
  if (point.kind === "revision" && point.of !== undefined) fleet.piece(point.of);
  return point;
}

function valueOf(target: Target, bytes: Buffer): unknown {
  if (target.format === "binary") return bytes;
  try {
    return JSON.parse(jsonTextOf(target, bytes));
  } catch {
    // What somebody saved in place of JSON is still what the file held.
    return decodeText(bytes);
  }
}

function originOf(last: Blamed): Record<string, unknown> {
  if ("unknown" in last) return last;
  const { rev, agent, run, op, time, eventId } = last;
  return { rev, agent, run, op, time: time === undefined ? undefined : new Date(time).toISOString(), eventId };
}
