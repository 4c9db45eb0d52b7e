import { relative } from "node:path";
import * as z from "zod";
import { visibleChain, visibleFindings } from "../../fleet/rights/visible-diagnosis.js";
import type { CheckFinding, Evidence } from "../../history/checks/check-finding.js";
import type { WhyStep } from "../../history/why/why-graph.js";
import { pageInput, pageOf, pageOutput } from "../paging.js";
import { defineTool, type Toolset } from "../tool.js";
import { pieceChoice, pieceInput } from "./piece-arguments.js";

const ONLY_READABLE = "Pieces that you may not read are left out, and the cause may lie in one of them.";

export const diagnosisTools: Toolset = (fleet) => {
  const { subject, rights, root } = fleet;
  const inRoot = (file: string): string => relative(root, file).replaceAll("\\", "/");
  const evidenceText = ({ file, line, label }: Evidence): string => `${inRoot(file)}:${line}: ${label}`;
  function findingOf({
    rule,
    severity,
    message,
    file,
    line,
    count,
    agent,
    run,
    piece,
    evidence,
  }: CheckFinding): object {
    const about = { rule, severity, message, file: inRoot(file), line };
    return { ...about, count, agent, run, piece, evidence: evidence.map(evidenceText) };
  }

  return [
    defineTool(fleet, {
      name: "fleet_check",
      title: "Diagnose the fleet",
      description:
        "Checks the log and the files for faults, errors first: partial values that were read, lost updates, broken " +
        "rights or schemas, stale locks, agents that died, and loops. It covers only what you may read.",
      effect: "reads",
      input: { run: z.string().optional().describe("Only this run. Default: all."), ...pageInput },
      output: {
        findings: z.array(z.looseObject({ rule: z.string(), severity: z.string(), message: z.string() })),
        ...pageOutput,
      },
      async run({ run, ...request }, { signal }) {
        const findings = (await visibleFindings(subject, rights, { run, signal }))
          .sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"))
          .map(findingOf);
        return pageOf("findings", findings, request);
      },
    }),
    fleet.pieces.length > 0 &&
      defineTool(fleet, {
        name: "state_why",
        title: "Explain a value",
        description:
          "The chain of reads and writes behind a piece's value, nearest first, and the earliest thing on it that went " +
          "wrong. Use it when a value is blank, stale or otherwise not what it should be.",
        effect: "reads",
        input: {
          ...pieceInput,
          run: z.string().optional().describe("Explain its last write in this run. Default: its last of all."),
          rev: z.int().min(1).optional().describe("Explain this revision."),
          ...pageInput,
        },
        schemas: pieceChoice(fleet.pieces),
        output: {
          suspect: z.looseObject({ step: z.int(), message: z.string() }).optional(),
          steps: z.array(z.looseObject({ id: z.int(), summary: z.string() })),
          notes: z.array(z.string()),
          ...pageOutput,
        },
        async run({ piece, name, run, rev, ...request }) {
          const question = { target: fleet.piece(piece).name, name, run, rev };
          const { suspect, steps, notes } = await visibleChain(subject, rights, question);
          const hidesPieces = fleet.pieces.length < Object.keys(fleet.spec.state).length;
          return {
            suspect: suspect && { ...suspect, evidence: suspect.evidence.map(evidenceText) },
            notes: hidesPieces ? [...notes, ONLY_READABLE] : notes,
            ...pageOf("steps", steps.map(stepOf), request),
          };
        },
      }),
  ];
};

function stepOf({ id, piece, file, rev, summary, agent, run, status, note, empty, inputs, concerns }: WhyStep): object {
  const from = (kind: string): number[] => inputs.filter((input) => input.kind === kind).map(({ step }) => step);
  const messages = [...concerns, ...inputs.flatMap((input) => input.concerns)].map(({ message }) => message);
  const origin = { read: from("read"), builtOn: from("base")[0] };
  return { id, piece, file, rev, summary, agent, run, status, note, empty, ...origin, concerns: messages };
}
