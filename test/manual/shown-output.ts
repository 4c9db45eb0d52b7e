import { expect } from "vitest";

/** What differs from one run of the example to the next. Two of its agents work at once, so line numbers do too. */
const VARYING = /(\d{4}-\d\d-\d\dT)?\d\d:\d\d:\d\d(\.\d+Z)?|(?<=events\.jsonl:|pid )\d+|\b\d+ (s|min)\b/g;

const steady = (text: string) => text.replace(VARYING, "#").replace(/\r/g, "").replace(/ +/g, " ").trim();

/** In a page, `…` stands for anything. */
export function expectOutput(printed: string, shown: string, place: string): void {
  const literal = (part: string) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = new RegExp(`^${steady(shown).split("…").map(literal).join("[^]*")}$`);
  if (!pattern.test(steady(printed))) expect(printed.trim(), place).toBe(shown.trim());
}
