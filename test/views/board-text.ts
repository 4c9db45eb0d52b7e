import type { Board } from "../../src/fleet/views/board/board-types.js";

/** `pending: a b | done: c`. */
export const boardText = ({ columns }: Board) =>
  columns.map(({ status, cards }) => [`${status}:`, ...cards.map(({ id }) => id)].join(" ")).join(" | ");
