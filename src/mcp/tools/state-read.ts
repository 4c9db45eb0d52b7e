import * as z from "zod";
import { cutText } from "../../base/cut-text.js";
import type { Collection, Reading } from "../../runtime/typescript/api.js";
import { MissingStateError } from "../../runtime/typescript/errors.js";
import type { UntypedPiece } from "../../runtime/typescript/fleet.js";
import type { PieceManifest } from "../../runtime/typescript/manifest.js";
import { cursor, nextCursor } from "../paging.js";
import type { ServedFleet } from "../served-fleet.js";
import { defineTool, type Toolset } from "../tool.js";
import { valuePage } from "../value-page.js";
import { accessorOf, isCollection, pieceChoice, pieceInput } from "./piece-arguments.js";

export const valueInput = {
  path: z.string().optional().describe("A JSON Pointer, such as /findings/0, for one part of the value."),
  cursor,
};
export const valueOutput = {
  value: z.unknown().optional(),
  encoding: z.literal("base64").optional(),
  part: z
    .looseObject({ from: z.int(), to: z.int(), total: z.int(), omitted: z.array(z.string()).optional() })
    .optional()
    .describe("Set if value is only these characters, bytes, items or members. Read each of omitted by its path."),
  nextCursor,
};

export const stateReadTools: Toolset = (fleet) => [
  fleet.pieces.length > 0 &&
    defineTool(fleet, {
      name: "state_read",
      title: "Read state",
      description: [
        "Reads a piece of the fleet's state, with its version and status. For a collection, leave out name to list its " +
          "members. A large value comes in parts: never write a part back as the whole. The pieces:",
        ...fleet.pieces.map((piece) => lineOn(piece, fleet)),
      ].join("\n"),
      effect: "reads",
      input: {
        ...pieceInput,
        allowPartial: z.boolean().optional().describe("Take the value even if its writer left it unfinished."),
        run: z.string().optional().describe("Read it as another run left it."),
        ...valueInput,
      },
      schemas: pieceChoice(fleet.pieces),
      output: {
        piece: z.string(),
        version: z.int().optional().describe("Give it as ifVersion when you change the piece."),
        status: z.enum(["complete", "partial", "missing"]).optional().describe("missing: it has no value yet."),
        note: z.string().optional(),
        members: z.array(z.string()).optional(),
        ...valueOutput,
      },
      async run({ name, allowPartial, run, ...request }, { sitting }) {
        const piece = fleet.piece(request.piece);
        const me = await sitting.me();
        const isOtherRun = run !== undefined && run !== sitting.run;
        if (isCollection(piece) && name === undefined) {
          const collection = me.state[piece.name] as Collection<UntypedPiece>;
          const names = await (isOtherRun ? collection.inRun(run) : collection).list();
          const { value, ...page } = valuePage(names, { cursor: request.cursor }, undefined);
          return { piece: piece.name, members: value as string[], ...page };
        }
        const accessor = accessorOf(me, piece, name);
        let reading: Reading<unknown>;
        try {
          reading = await (isOtherRun ? accessor.inRun(run) : accessor).readVersioned({ allowPartial });
        } catch (error) {
          // Its version is what a first write needs.
          if (!(error instanceof MissingStateError)) throw error;
          return { piece: piece.name, version: error.version, status: "missing" };
        }
        const { value, version, status, note } = reading;
        const page = valuePage(value, request, piece.concurrency === "append-only" ? undefined : version);
        return { piece: piece.name, version, status: status ?? undefined, note, ...page };
      },
    }),
];

function lineOn(piece: PieceManifest, { spec }: ServedFleet): string {
  const kind = piece.concurrency === "append-only" ? "records" : piece.format;
  const about = spec.state[piece.name]?.description;
  return `- ${piece.name} (${isCollection(piece) ? "collection, " : ""}${kind})${about ? `: ${cutText(about, 200)}` : ""}`;
}
