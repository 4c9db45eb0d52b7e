import { join } from "node:path";
import { countOf } from "../../base/quantities.js";
import type { Fact } from "../../runtime/typescript/knowledge-api.js";
import { KnowledgeGraph } from "../../runtime/typescript/knowledge-graph.js";
import { KNOWLEDGE_PIECE, type KnowledgeSettings } from "../../runtime/typescript/knowledge-settings.js";
import type { Operation } from "../../runtime/typescript/knowledge-slot.js";
import { quote, setFix, warning } from "../../spec/problem.js";
import { nameFault } from "../../spec/rules/names.js";
import { groupedBy } from "../infer/grouped-by.js";
import type { DriftProblem } from "./drift-types.js";
import { misfitRemedy, Misfits, misfitText } from "./misfits.js";
import type { Scan } from "./scan.js";

const PREDICATES = ["knowledge", "predicates"];

interface StoredFacts {
  graph: KnowledgeGraph;
  placeOf: (fact: Pick<Fact, "id">) => { file: string; line: number };
}

/** Active facts that their predicate no longer allows. Only an assertion is checked, so no agent would be told. */
export function* factDrift(scan: Scan): Iterable<DriftProblem> {
  const settings = scan.manifest.sections?.knowledge as KnowledgeSettings | undefined;
  if (!settings || (settings.predicates.length === 0 && !settings.onlyDeclared)) return;
  const former = scan.before?.sections?.knowledge as KnowledgeSettings | undefined;
  const stored = storedFacts(settings, scan);

  for (const [name, facts] of groupedBy(stored.graph.query({}), ({ predicate }) => predicate)) {
    const [now, before] = [settings, former].map((each) => each?.predicates.find((rules) => rules.name === name));
    if (!now && settings.onlyDeclared) yield undeclared(name, facts, stored);
    if (now?.schema !== undefined) yield* misfitting(name, facts, stored, scan);
    if (now?.settle && former && !before?.settle) yield* newConflicts(name, stored);
  }
}

function storedFacts({ predicates }: KnowledgeSettings, scan: Scan): StoredFacts {
  const graph = new KnowledgeGraph(new Map(predicates.map((rules) => [rules.name, rules])));
  const { file, schema } = scan.manifest.pieces.find(({ name }) => name === KNOWLEDGE_PIECE)!;
  const lines = new Map<string, number>();
  for (const [, { values, sampled }] of scan.sampler.read(scan.filesOf(KNOWLEDGE_PIECE), "lines", scan.notes)) {
    // The rest of the file may retract anything in its start.
    for (const { value, line } of sampled ? [] : values) {
      if (scan.check(value, schema).length > 0) continue;
      graph.apply(value as Operation);
      lines.set((value as Operation).id, line);
    }
  }
  return { graph, placeOf: ({ id }) => ({ file: join(scan.loaded.root, file), line: lines.get(id) ?? 0 }) };
}

function undeclared(name: string, facts: Fact[], { placeOf }: StoredFacts): DriftProblem {
  const message = `${countOf(facts.length, "fact")} on disk ${facts.length === 1 ? "has" : "have"} the predicate ${quote(name)}, which the spec does not declare. With "onlyDeclared", agents could not ask for it by name.`;
  const fix = !nameFault(PREDICATES, name) && setFix([...PREDICATES, name], {}, `Declare ${quote(name)}`);
  return { ...warning("stored-stranded", PREDICATES, message, fix), evidence: placeOf(facts[0]!) };
}

function* misfitting(name: string, facts: Fact[], { placeOf }: StoredFacts, scan: Scan): Iterable<DriftProblem> {
  const { spec } = scan.loaded;
  const misfits = new Misfits(spec, [...PREDICATES, name, "schema"]);
  for (const fact of facts) {
    for (const problem of scan.check(fact.object, spec.knowledge?.predicates[name]?.schema)) {
      misfits.add(fact.object, problem, false, () => placeOf(fact));
    }
  }
  for (const misfit of misfits.all()) {
    const { path, fix } = misfitRemedy(spec, misfit, true);
    const message = `${misfitText(misfit, "stored", "object")}. Queries for ${quote(name)} would give what their type does not allow: retract those facts, or mend the schema.`;
    yield { ...warning("stored-misfit", path, message, fix), evidence: misfit.evidence };
  }
}

function* newConflicts(name: string, { graph, placeOf }: StoredFacts): Iterable<DriftProblem> {
  const conflicts = graph.conflicts({ predicate: name });
  const [first] = conflicts;
  if (!first) return;
  const message = `${quote(name)} now holds one value, and ${countOf(conflicts.length, "subject")} on disk ${conflicts.length === 1 ? "has" : "have"} several. Each would be an open conflict, which stops the handoffs of the agents in it until it is settled.`;
  yield { ...warning("stored-misfit", [...PREDICATES, name, "values"], message), evidence: placeOf(first) };
}
