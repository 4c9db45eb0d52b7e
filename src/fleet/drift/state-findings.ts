import type { Node } from "jsonc-parser";
import type { Finding } from "../../base/finding.js";
import { type JsonPath, keyNodeOf, nearestNode, parseJsonTree } from "../../base/json-tree.js";
import { isObject } from "../../runtime/typescript/json-value.js";
import { lineIndex } from "../../base/line-index.js";
import { firstFault } from "../../runtime/typescript/json-scanner.js";
import { MAX_DEPTH } from "../../runtime/typescript/limits.js";
import { problemText } from "../../runtime/typescript/problem.js";
import { quote, valueAt } from "../../spec/problem.js";
import { enforceable } from "../../spec/schemas-in.js";
import type { LoadedSpec } from "../../spec/spec-file.js";
import { piecesIn } from "./pieces-in.js";
import { kindOfPiece } from "./scan.js";
import { schemaChecker } from "./schema-checker.js";

const MAX_FINDINGS = 100;

type Span = Pick<Node, "offset" | "length">;

/** Where the text of a state file breaks the schemas of its pieces. */
export function stateFindings(loaded: LoadedSpec, path: string, content: string): Finding[] {
  const canEnforce = enforceable(loaded.spec.$defs);
  const check = schemaChecker(loaded.spec.$defs);
  const pieces = piecesIn(loaded, path).filter(([, { schema = true }]) => canEnforce(schema));
  const kind = pieces[0] && kindOfPiece(pieces[0][1]);
  const found: (Span & Pick<Finding, "severity" | "message">)[] = [];

  function checkValue(value: unknown, spanOf: (path: JsonPath) => Span): void {
    for (const [name, { key, schema }] of pieces) {
      const prefix = key === undefined ? [] : [key];
      const own = valueAt(value, prefix);
      for (const problem of own === undefined ? [] : check(own, schema).slice(0, MAX_FINDINGS)) {
        const message = `This does not fit the schema of ${quote(name)}: ${problemText(problem)}.`;
        found.push({ ...spanOf([...prefix, ...problem.path]), severity: "error", message });
      }
    }
  }

  function checkJson(text: string, start: number): void {
    const fault = firstFault(text, MAX_DEPTH + 1);
    const value: unknown = fault ? undefined : JSON.parse(text);
    const lacksKeys = !isObject(value) && pieces.some(([, { key }]) => key !== undefined);
    const reason = fault?.reason ?? (lacksKeys ? "It must hold an object, since pieces are its keys" : undefined);
    if (reason !== undefined) {
      const [severity, effect] =
        kind === "lines"
          ? (["warning", "skip or refuse this line"] as const)
          : (["error", "refuse this file"] as const);
      found.push({
        offset: start + (fault?.offset ?? 0),
        length: 1,
        severity,
        message: `${reason}. Agents would ${effect}.`,
      });
      return;
    }
    let root: Node | undefined;
    checkValue(value, (place) => {
      root ??= parseJsonTree(text, false).root;
      const node = root && nearestNode(root, place).node;
      const span = node?.children ? (keyNodeOf(node) ?? { offset: node.offset, length: 1 }) : node;
      return { offset: start + (span?.offset ?? 0), length: span?.length ?? 1 };
    });
  }

  if (kind === "text") checkValue(content, () => ({ offset: 0, length: 1 }));
  if (kind === "json") checkJson(content, 0);
  for (const { 0: line, index } of kind === "lines" ? content.matchAll(/[^\r\n]+/g) : []) {
    if (line.trim() !== "" && found.length < MAX_FINDINGS) checkJson(line, index);
  }

  const positionOf = lineIndex(content);
  return found.slice(0, MAX_FINDINGS).map(({ offset, length, severity, message }) => {
    const end = positionOf(offset + length);
    return {
      rule: "schema",
      severity,
      message,
      file: path,
      ...positionOf(offset),
      endLine: end.line,
      endColumn: end.column,
    };
  });
}
