import * as errors from "../../runtime/typescript/handoffs-errors.js";
import type { HandoffsSettings } from "../../runtime/typescript/handoffs-settings.js";
import type { Spec } from "../../spec/definition.js";
import { handoffsSection } from "../../spec/sections/handoffs.js";
import { literal as pythonLiteral } from "../python/source-text.js";
import { literal } from "../typescript/source-text.js";
import type { Member, SectionCode } from "./section-code.js";

const RESULTS = ["Packet", "ReceivedPacket", "Handoff"];

export const handoffsCode: SectionCode = {
  name: "handoffs",
  errors,

  typescript(code, agent) {
    const api = (name: string): string => code.runtime("handoffs-api", name);
    const typeOf = (name: string, receivers?: string[]): string =>
      receivers ? `${api(name)}<${receivers.map((each) => literal(each)).join(" | ")}>` : api(name);
    return membersOf(code.spec, agent, "receiveHandoff", typeOf);
  },

  python(code, agent) {
    const api = (name: string): string =>
      code.runtime(code.flavour ? "async_handoffs" : "handoffs", code.flavour + name);
    const typeOf = (name: string, receivers?: string[]): string =>
      receivers ? `${api(name)}[${code.typing("Literal")}${pythonLiteral(receivers)}]` : api(name);
    return membersOf(code.spec, agent, "receive_handoff", typeOf);
  },

  exports: {
    typescript: (code) => Object.fromEntries(RESULTS.map((name) => [name, code.runtime("handoffs-api", name)])),
    python: (code) => Object.fromEntries(RESULTS.map((name) => [name, code.runtime("handoffs_results", name)])),
  },

  preview(spec, agent, language) {
    const { receivers, receives } = routesOf(spec, agent);
    const to = receivers.find((receiver) => receiver !== agent) ?? receivers[0];
    const [receiving, sending] =
      language === "python"
        ? [
            "packet = me.receive_handoff()  # None if there is none",
            `me.handoff(to=${pythonLiteral(to ?? "")}, summary="What happened", directive="What to do")`,
          ]
        : [
            "const packet = await me.receiveHandoff(); // null if there is none",
            `await me.handoff({ to: ${literal(to ?? "")}, summary: "What happened", directive: "What to do" });`,
          ];
    return [...(receives ? [receiving] : []), ...(to === undefined ? [] : [sending])];
  },
};

function routesOf(spec: Spec, agent: string): { receivers: string[]; receives: boolean } {
  const { routes = [] } = (handoffsSection.manifest(spec) ?? {}) as Partial<HandoffsSettings>;
  const receivers = routes.find(({ from }) => from === agent)?.to ?? [];
  return { receivers, receives: routes.some(({ to }) => to.includes(agent)) };
}

function membersOf(
  spec: Spec,
  agent: string,
  receive: string,
  typeOf: (name: string, receivers?: string[]) => string,
): Member[] {
  const { receivers, receives } = routesOf(spec, agent);
  const members: Member[] = [];
  if (receivers.length > 0) {
    members.push({
      name: "handoff",
      type: typeOf("SendHandoff", receivers),
      about: "Packs work, and sends it to another agent.",
    });
  }
  if (receives) {
    members.push({
      name: receive,
      type: typeOf("ReceiveHandoff"),
      about: "Takes the next packet that was sent to this agent.",
    });
  }
  const own = { name: "handoffs", about: "The handoffs that this agent has sent or been sent." };
  return members.length > 0 ? [...members, { ...own, type: typeOf("Handoffs") }] : [];
}
