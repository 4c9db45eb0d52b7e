import { type SearchFields, searchMatcher } from "../search.js";
import { clipped, stretchOf } from "../stretch.js";
import type { Board, BoardPage, BoardQuestion, Card, ShownCard } from "./board-types.js";

const FIRST_CARDS = { from: 0, count: 30 };
const NAMED_BLOCKERS = 3;

const FIELDS: SearchFields<Card> = {
  id: ({ id }) => [id],
  agent: ({ assignee, returned }) => [assignee, returned?.from ?? null],
  is: ({ blockedBy, returned, attempts }) => [
    blockedBy.length > 0 ? "blocked" : null,
    returned && "returned",
    attempts > 1 ? "retried" : null,
  ],
};

/** Scrolling asks again with the same search, which then costs nothing. */
const lastSearches = new WeakMap<Board, { search: string; matches: Card[][] }>();

/** The counts of all columns, and the cards that are in sight. */
export function pageOf(board: Board, { search, spans }: BoardQuestion): BoardPage {
  const matches = matchesOf(board, search);
  const spanOf = new Map(spans);
  const columns = board.columns.map(({ cards, ...column }, index) => ({
    ...column,
    all: cards.length,
    cards: stretchOf(matches[index]!, spanOf.get(column.status) ?? FIRST_CARDS, shownCard),
  }));
  return { ...board, columns };
}

function matchesOf(board: Board, search: string): Card[][] {
  const last = lastSearches.get(board);
  if (last?.search === search) return last.matches;
  const fits = searchMatcher(search, FIELDS, ({ id, description, assignee, error }) => [
    id,
    description,
    assignee,
    error,
  ]);
  const matches = board.columns.map(({ cards }) => cards.filter(fits));
  lastSearches.set(board, { search, matches });
  return matches;
}

function shownCard(card: Card): ShownCard {
  const { description, error, blockedBy } = card;
  return {
    ...card,
    description: clipped(description),
    error: error && clipped(error),
    blockedBy: blockedBy.slice(0, NAMED_BLOCKERS),
    blockers: blockedBy.length,
  };
}
