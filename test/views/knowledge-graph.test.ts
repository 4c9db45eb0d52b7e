import { expect, test } from "vitest";
import type { Graph, GraphQuestion } from "../../src/fleet/views/knowledge/knowledge-types.js";
import { KnownFacts } from "../../src/fleet/views/knowledge/known-facts.js";
import { graphOf } from "../../src/fleet/views/knowledge/neighbourhood.js";
import { exactTerm } from "../../src/fleet/views/search.js";
import type { Fact } from "../../src/runtime/typescript/knowledge-api.js";

let serial = 0;
function fact(subject: string, predicate: string, object: unknown, more: Partial<Fact> = {}): Fact {
  const said = { agent: "scout", run: null, time: "2026-03-01T03:00:00.000Z", source: null, confidence: 1 };
  return { id: `f${serial++}`, subject, predicate, object, ...said, status: "accepted", ...more };
}

const FILTER = { tab: "facts", search: "", showsInactive: false } as const;
const graph = (known: KnownFacts, question: Partial<GraphQuestion> = {}) =>
  graphOf(known, { ...FILTER, selected: null, centre: null, predicate: null, page: null, ...question });
const edgesOf = ({ nodes, edges }: Graph) =>
  edges.map(({ from, to, selection }) => `${nodes[from]!.label} ${selection.predicate} ${nodes[to]!.label}`);

const ODD_NAME = 'a "b"\n\\c';
const small = new KnownFacts(
  [
    fact("Acme", "owns", "Acme Labs", { source: "https://acme.example/about" }),
    fact("Acme", "owns", "Acme Labs", { agent: "analyst" }),
    fact("Acme", "staff", 5),
    fact("Acme Labs", "staff", 5),
    fact("Acme", "ceo", "Bob", { status: "retracted" }),
    fact(ODD_NAME, "__proto__", { deep: true }),
  ],
  [],
  [{ subject: "Acme Labs", predicate: "ceo" }],
  [],
);

const products = Array.from({ length: 5000 }, (_, index) => `product ${index}`);
const hub = new KnownFacts(
  [
    ...products.flatMap((name, index) => [fact(name, "made_by", "Acme"), fact(name, "price", index)]),
    fact("Acme", "ceo", "Ada"),
  ],
  [],
  [],
  [],
);

test.for<[string, number]>([
  ["", 5],
  ["ACME labs", 3],
  ["subject:acme", 4],
  ['subject:"Acme"', 3],
  ["object:5", 2],
  ["predicate:owns -agent:analyst", 1],
  ["https://acme.example", 1],
  ['about:"Acme Labs"', 3],
  [exactTerm("about", ODD_NAME), 1],
  ['subject: "unclosed', 0],
])("the search %j finds %i facts", ([search, count]) => {
  expect(small.table({ ...FILTER, search, span: { from: 0, count: 9 } }).rows.items).toHaveLength(count);
});

test("inactive facts and gaps are listed when asked for", () => {
  const { counts } = small.table({ ...FILTER, search: "ceo", showsInactive: true, span: { from: 0, count: 9 } });
  expect(counts).toMatchObject({ facts: { all: 6, matches: 1 }, gaps: { all: 1, matches: 1 } });
});

test("a small graph is drawn whole: agents that agree share an edge, and equal numbers link nothing", () => {
  const whole = graph(small, { search: "acme" });
  expect(edgesOf(whole)).toEqual(["Acme owns Acme Labs", "Acme staff 5", "Acme Labs staff 5"]);
  expect(whole.nodes.map(({ name }) => name)).toEqual(["Acme", "Acme Labs", null, null]);
});

test("a large graph opens at its hub, with the rare edge on the first page", () => {
  const first = graph(hub);
  expect(first).toMatchObject({ centre: "Acme", paging: { page: 0, total: 5001 } });
  expect(edgesOf(first).slice(0, 2)).toEqual(["product 0 made_by Acme", "Acme ceo Ada"]);
  expect(first.nodes.slice(0, 2).map(({ more }) => more)).toEqual([1, 5001 - first.edges.length]);
  expect(edgesOf(graph(hub, { predicate: "ceo" }))).toEqual(["Acme ceo Ada"]);
  expect(edgesOf(graph(hub, { page: 9999 })).at(-1)).toBe("product 4999 made_by Acme");
});

test("the graph walks to a neighbour, and turns to the fact that is selected", () => {
  expect(edgesOf(graph(hub, { search: exactTerm("about", "product 7") }))).toEqual([
    "product 7 made_by Acme",
    "product 7 price 7",
  ]);
  const selected = { subject: "product 4000", predicate: "made_by" };
  const turned = graph(hub, { centre: "Acme", selected });
  expect([turned.centre, turned.edges.filter(({ isSelected }) => isSelected).length]).toEqual(["Acme", 1]);
  expect(graph(hub, { centre: "Acme", selected: { ...selected, predicate: "price" } }).centre).toBe("product 4000");
});

test("the table gives only the stretch that is asked for, even past its end", () => {
  const { rows } = hub.table({ ...FILTER, span: { from: 20_000, count: 30 } });
  expect([rows.total, rows.from, rows.items.length]).toEqual([10_001, 9971, 30]);
});
