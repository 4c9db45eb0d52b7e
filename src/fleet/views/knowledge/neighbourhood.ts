import { listIn } from "../../../runtime/typescript/knowledge-slot.js";
import { searchTerms } from "../search.js";
import { clipped } from "../stretch.js";
import type { Graph, GraphEdge, GraphNode, GraphQuestion, Selection, ShownFact } from "./knowledge-types.js";
import { FACT_FIELDS, type KnownFacts } from "./known-facts.js";

/** With no more edges than this, all are drawn. */
const WHOLE_GRAPH = 18;
const PAGE_SIZE = 14;
const LISTED_PREDICATES = 100;

/** The facts that say one thing, the newest first. */
type Edge = [ShownFact, ...ShownFact[]];

const adjacencies = new WeakMap<KnownFacts, Map<string, Edge[]>>();

/** All that matches if that is little, and else one page of what surrounds one node. */
export function graphOf(known: KnownFacts, question: GraphQuestion): Graph {
  const { tab, search, selected } = question;
  const around = adjacencyOf(known);
  const matches = known.matching(question);
  const about = searchTerms(search, Object.keys(FACT_FIELDS)).find(
    ({ field, isExact, negated }) => field === "about" && isExact && !negated,
  )?.text;
  const draw = (edges: Edge[], centre: string | null, paging: Graph["paging"] = null): Graph => ({
    ...drawn(edges, selected, around),
    centre,
    paging,
  });

  const matching =
    tab === "facts" ? edgesOf(matches.facts, about === undefined ? WHOLE_GRAPH + 1 : Infinity) : undefined;
  if (matching && matching.length <= WHOLE_GRAPH) return draw(matching.reverse(), about ?? null);
  const first = tab === "facts" ? () => busiest(matches.facts) : () => matches[tab][0]?.subject;
  const centre = about ?? keptCentre(question, around) ?? first();
  if (centre === undefined) return draw([], null);
  const all = (about === undefined ? undefined : matching) ?? around.get(centre) ?? [];
  if (all.length <= WHOLE_GRAPH) return draw(all.toReversed(), centre);

  const groups = byPredicate(all);
  const edges = groups.get(question.predicate!) ?? inTurns([...groups.values()]);
  const wanted = question.page ?? Math.floor(edges.findIndex((edge) => isSelected(edge, selected)) / PAGE_SIZE);
  const page = Math.max(0, Math.min(wanted, Math.ceil(edges.length / PAGE_SIZE) - 1));
  const predicates = [...groups].map(([name, own]): [string, number] => [name, own.length]).sort((a, b) => b[1] - a[1]);
  const paging = { page, size: PAGE_SIZE, total: edges.length, predicates: predicates.slice(0, LISTED_PREDICATES) };
  return draw(edges.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE), centre, paging);
}

function keptCentre({ centre, selected }: GraphQuestion, around: Map<string, Edge[]>): string | undefined {
  const edges = centre === null ? undefined : around.get(centre);
  if (selected && !edges?.some((edge) => isSelected(edge, selected))) return selected.subject;
  return edges ? centre! : undefined;
}

function adjacencyOf(known: KnownFacts): Map<string, Edge[]> {
  let around = adjacencies.get(known);
  if (around) return around;
  adjacencies.set(known, (around = new Map<string, Edge[]>()));
  for (const edge of edgesOf(known.active, Infinity)) {
    for (const name of new Set(namesOf(edge[0]))) listIn(around, name).push(edge);
  }
  return around;
}

function edgesOf(facts: readonly ShownFact[], limit: number): Edge[] {
  const edges = new Map<string, ShownFact[]>();
  for (const fact of facts) {
    if (edges.size >= limit) break;
    listIn(edges, JSON.stringify([fact.subject, fact.predicate, fact.object, fact.isName])).push(fact);
  }
  return [...edges.values()] as Edge[];
}

function namesOf({ subject, object, isName }: ShownFact): string[] {
  return isName ? [subject, object] : [subject];
}

function busiest(facts: readonly ShownFact[]): string | undefined {
  const counts = new Map<string, number>();
  let best: string | undefined;
  for (const name of facts.flatMap(namesOf)) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    if (best === undefined || counts.get(name)! > counts.get(best)!) best = name;
  }
  return best;
}

/** The oldest first, so that new facts do not push a page along. What is disputed leads. */
function byPredicate(edges: readonly Edge[]): Map<string, Edge[]> {
  const groups = new Map<string, Edge[]>();
  const ordered = edges.toReversed().sort((a, b) => Number(isDisputed(b)) - Number(isDisputed(a)));
  for (const edge of ordered) listIn(groups, edge[0].predicate).push(edge);
  return groups;
}

/** One of each predicate in turn, so that a hub's rare edges are not buried under its thousands of another. */
function inTurns(groups: Edge[][]): Edge[] {
  const rounds: Edge[][] = [];
  for (const group of groups) group.forEach((edge, round) => (rounds[round] ??= []).push(edge));
  return rounds.flat();
}

function isDisputed([{ status }]: Edge): boolean {
  return status === "disputed";
}

function isSelected(edge: Edge, selected: Selection | null): boolean {
  const [{ subject, predicate }] = edge;
  if (subject !== selected?.subject || predicate !== selected.predicate) return false;
  return selected.fact === undefined || edge.some(({ id }) => id === selected.fact);
}

function drawn(shown: Edge[], selected: Selection | null, around: Map<string, Edge[]>): Pick<Graph, "nodes" | "edges"> {
  const nodes: GraphNode[] = [];
  const nodeOf = (label: string, isName: boolean): number => {
    const known = isName ? nodes.findIndex(({ name }) => name === label) : -1;
    if (known >= 0) return known;
    const drawnEdges = shown.filter(([fact]) => namesOf(fact).includes(label)).length;
    const more = isName ? Math.max(0, (around.get(label)?.length ?? 0) - drawnEdges) : 0;
    return nodes.push({ label: clipped(label), name: isName ? label : null, more }) - 1;
  };
  const edges = shown.map((edge): GraphEdge => {
    const [{ id, subject, predicate, object, isName }] = edge;
    return {
      from: nodeOf(subject, true),
      to: nodeOf(object, isName),
      selection: { subject, predicate, fact: id },
      isDisputed: isDisputed(edge),
      isSelected: isSelected(edge, selected),
    };
  });
  return { nodes, edges };
}
