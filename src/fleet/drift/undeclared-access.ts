import { countOf } from "../../base/quantities.js";
import { getOwn } from "../../runtime/typescript/json-value.js";
import { mayRead, mayWrite } from "../../spec/access.js";
import { EVERY_AGENT, type Piece } from "../../spec/definition.js";
import type { SpecEdit } from "../../spec/edits/spec-edit.js";
import { quote, setFix, warning } from "../../spec/problem.js";
import { nameFault } from "../../spec/rules/names.js";
import { reservedEventTypes } from "../../spec/sections/sections.js";
import { draftEventType } from "../infer/draft-events.js";
import { groupedBy } from "../infer/grouped-by.js";
import type { Use } from "../infer/log-facts.js";
import type { DriftProblem } from "./drift-types.js";
import type { Scan } from "./scan.js";

export function* undeclaredAgents(scan: Scan): Iterable<DriftProblem> {
  for (const [agent, { count, file, line }] of scan.facts.agents) {
    const edits = addAgentEdits([agent], scan);
    if (edits.length === 0) continue;
    const message = `${quote(agent)} has ${countOf(count, "event")} in the log and is not an agent of the spec, so it has no accessors.`;
    yield {
      ...warning("undeclared-agent", ["agents"], message, { title: `Add to spec as the agent ${quote(agent)}`, edits }),
      evidence: { file, line },
    };
  }
}

export function* undeclaredEvents({ facts, loaded, traces }: Scan): Iterable<DriftProblem> {
  const ofSections = [...reservedEventTypes(loaded.spec), ...traces.flatMap(({ eventTypes }) => eventTypes)];
  for (const [type, { count, file, line }] of facts.types) {
    if (ofSections.includes(type)) continue;
    if (Object.hasOwn(loaded.spec.events.types, type) || nameFault(["events", "types"], type)) continue;
    const message = `The log has ${countOf(count, "event")} of the type ${quote(type)}, which the spec does not declare, so accessors could not emit it.`;
    const fix = setFix(
      ["events", "types", type],
      draftEventType(type, facts),
      `Add to spec as the event type ${quote(type)}`,
    );
    yield { ...warning("undeclared-event", ["events", "types"], message, fix), evidence: { file, line } };
  }
}

/** Reads and writes in the log that the spec would refuse. */
export function* undeclaredAccess(scan: Scan): Iterable<DriftProblem> {
  const refused = scan.uses.flatMap((use) => {
    const pieces = piecesMeant(use, scan);
    const may = use.kind === "write" ? mayWrite : mayRead;
    const [first] = pieces;
    if (!first || nameFault(["agents"], use.agent) || pieces.some(([, piece]) => may(piece, use.agent))) return [];
    return { use, name: first[0], piece: first[1] };
  });

  for (const same of groupedBy(refused, ({ use, name }) => JSON.stringify([name, use.agent, use.kind])).values()) {
    const [{ use, name, piece }] = same as [(typeof same)[number]];
    const { agent, kind, file, line } = use;
    const role = kind === "write" ? "writer" : "reader";
    const list = `${role}s` as const;
    const edits: SpecEdit[] = [
      ...addAgentEdits([agent], scan),
      { op: "set", path: ["state", name, list], value: [...piece[list], agent] },
      ...(kind === "write" ? concurrencyEdits(name, piece) : []),
    ];
    const times = countOf(
      same.reduce((sum, each) => sum + each.use.count, 0),
      kind,
    );
    const message = `The log shows ${times} of ${quote(name)} by ${quote(agent)}, which is not one of its ${list}. With accessors it would get OwnershipError.`;
    const fix = { title: `Add to spec: ${quote(agent)} as a ${role} of ${quote(name)}`, edits };
    yield { ...warning(`undeclared-${role}`, ["state", name, list], message, fix), evidence: { file, line } };
  }
}

/** Adds those of these agents that the spec lacks. */
export function addAgentEdits(agents: readonly string[], { loaded, facts }: Scan): SpecEdit[] {
  return [...new Set(agents)]
    .filter(
      (agent) => agent !== EVERY_AGENT && !Object.hasOwn(loaded.spec.agents, agent) && !nameFault(["agents"], agent),
    )
    .map((agent) => ({
      op: "set",
      path: ["agents", agent],
      value: facts.agents.get(agent)?.usesAccessors ? {} : { external: true },
    }));
}

/** A use of a shared file that does not say which key it concerned may have concerned any piece in it. */
function piecesMeant({ path, piece: logged, key }: Use, { loaded, piecesOf }: Scan): [string, Piece][] {
  const pieces = piecesOf(path).flatMap((name): [string, Piece][] => {
    const piece = getOwn(loaded.spec.state, name);
    return piece ? [[name, piece]] : [];
  });
  const named = pieces.filter(
    ([name, piece]) => name === logged || piece.key === undefined || piece.key === (key ?? logged),
  );
  return named.length > 0 || key !== undefined || logged !== undefined ? named : pieces;
}

function concurrencyEdits(name: string, { concurrency, writers }: Piece): SpecEdit[] {
  const path = ["state", name, "concurrency"];
  if (concurrency === "read-only") return [{ op: "set", path, value: "single-writer" }];
  return concurrency === "single-writer" && writers.length > 0 ? [{ op: "set", path, value: "locked" }] : [];
}
