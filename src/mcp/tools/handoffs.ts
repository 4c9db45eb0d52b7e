import * as z from "zod";
import type { LeftOut, Packet } from "../../runtime/typescript/handoffs-api.js";
import type { HandoffsSettings } from "../../runtime/typescript/handoffs-settings.js";
import { memoryPiece } from "../../runtime/typescript/memory-record.js";
import { clipped, cursor, pageInput, pageOf, pageOutput } from "../paging.js";
import type { ServedFleet } from "../served-fleet.js";
import { type CallContext, defineTool, oneOf, type Toolset } from "../tool.js";
import { valuePage } from "../value-page.js";

const id = z.string().describe("The handoff's id.");
const packet = z.looseObject({
  id: z.string(),
  from: z.string(),
  to: z.string(),
  task: z.string().nullable(),
  text: z.string().describe("The whole packet, as a brief."),
  nextCursor: z.string().optional().describe("The text goes on: give this to handoffs_read as cursor."),
});

export const handoffTools: Toolset = (fleet) => {
  const { routes = [] } = (fleet.manifest.sections?.handoffs ?? {}) as Partial<HandoffsSettings>;
  const receivers = routes.find(({ from }) => from === fleet.agent)?.to ?? [];
  const receives = fleet.rights.isWriter(routes.flatMap(({ to }) => to));
  if (receivers.length === 0 && !receives) return [];
  const handoffs = async ({ sitting }: CallContext) => (await sitting.me()).handoffs!;

  return [
    receivers.length > 0 &&
      defineTool(fleet, {
        name: "handoffs_send",
        title: "Hand work off",
        description:
          "Passes work to another agent. It gets a packet with your directive and summary, the status of the state " +
          "that it may read, and memories that bear on the work, within a budget of tokens.",
        effect: "adds",
        input: {
          to: z.string().describe("The agent that is to go on."),
          directive: z.string().describe("What it should do."),
          summary: z.string().optional().describe("What has been done, and learnt."),
          blockers: z.array(z.string()).optional().describe("What stands in the way."),
          paths: z.array(z.string()).optional().describe("Files that it should look at."),
          include: z.array(z.string()).optional().describe("Pieces whose values go in the packet."),
          task: z.string().optional().describe("Names the work, as a task's id does."),
        },
        schemas: { to: oneOf(receivers), include: { items: oneOf(fleet.pieces.map(({ name }) => name)) } },
        output: {
          id: z.string(),
          tokens: z.int(),
          leftOut: z.array(z.looseObject({})).describe("What did not fit the budget."),
        },
        async run(handoff, { sitting }) {
          const { id, tokens, leftOut } = await (await sitting.me()).handoff!(handoff);
          const isOwn = ({ kind, name }: LeftOut): boolean => kind !== "state" || !fleet.rights.isHiddenInProse(name);
          return clipped({ id, tokens, leftOut: leftOut.filter(isOwn) });
        },
      }),
    receives &&
      defineTool(fleet, {
        name: "handoffs_receive",
        title: "Take a handoff",
        description:
          "Takes the oldest handoff that waits for you. It counts as done when you call handoffs_complete, or else when " +
          "you disconnect.",
        effect: "changes",
        input: {},
        output: { handoff: packet.nullable().describe("Null if none is waiting.") },
        async run(_args, { sitting }) {
          const received = await (await sitting.me()).receiveHandoff!();
          return { handoff: received && briefOf(fleet, received, undefined) };
        },
      }),
    receives &&
      defineTool(fleet, {
        name: "handoffs_complete",
        title: "Complete a handoff",
        description: "Ends a handoff that you took, once its work is done.",
        effect: "changes",
        input: { id },
        output: { id: z.string() },
        async run({ id }, context) {
          await (await handoffs(context)).complete(id);
          return { id };
        },
      }),
    receives &&
      defineTool(fleet, {
        name: "handoffs_release",
        title: "Give a handoff back",
        description: "Puts a handoff that you took back in your inbox, for the next receiver.",
        effect: "changes",
        input: { id, reason: z.string().optional().describe("Why, for the record.") },
        output: { id: z.string() },
        async run({ id, reason }, context) {
          await (await handoffs(context)).release(id, { reason });
          return { id };
        },
      }),
    defineTool(fleet, {
      name: "handoffs_list",
      title: "List handoffs",
      description: "The handoffs that you sent or were sent, oldest first, with their status. It takes none.",
      effect: "reads",
      input: { status: z.enum(["waiting", "taken", "completed", "abandoned"]).optional(), ...pageInput },
      output: { handoffs: z.array(z.looseObject({ id: z.string(), status: z.string() })), ...pageOutput },
      run: async ({ status, ...request }, context) =>
        pageOf("handoffs", await (await handoffs(context)).list({ status }), request),
    }),
    defineTool(fleet, {
      name: "handoffs_read",
      title: "Read a handoff",
      description: "The packet of a handoff that you sent or were sent. It does not take it.",
      effect: "reads",
      input: { id, cursor },
      output: { handoff: packet },
      run: async ({ id, cursor }, context) => ({
        handoff: briefOf(fleet, await (await handoffs(context)).read(id), cursor),
      }),
    }),
  ];
};

/** The text says all that the packet's other fields do. It is made for the receiver, who may read more than the sender. */
function briefOf(fleet: ServedFleet, whole: Packet, cursor: string | undefined): z.output<typeof packet> {
  const { id, from, to, task, directive, summary, blockers, state, memories } = whole;
  const pieces = [...state.map(({ piece }) => piece), ...memories.map(({ collection }) => memoryPiece(collection))];
  const text = pieces.every((piece) => fleet.may("read", piece))
    ? whole.text
    : [directive, summary, ...blockers, "The rest is left out: it tells of state that you may not read."]
        .filter(Boolean)
        .join("\n\n");
  const { value, nextCursor } = valuePage(text, { cursor }, undefined);
  return { id, from, to, task, text: value as string, nextCursor };
}
