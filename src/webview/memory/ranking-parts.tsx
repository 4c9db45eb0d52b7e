import type { JSX } from "preact";
import { countOf, formatDuration } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import type { MemoryDetail, Ranking } from "../../fleet/views/memory/memory-view-types.js";

interface RankingPartsProps {
  memory: MemoryDetail;
  ranking: Ranking;
  halfLifeDays: number | undefined;
}

/** The score as the product that it is, with what each factor comes from. */
export function RankingParts({ memory, ranking, halfLifeDays }: RankingPartsProps): JSX.Element {
  const { place, score, parts, keywords } = ranking;
  const { similarity, keyword, relevance, recency, importance } = parts;
  const age = memory.time === null ? "Of unknown age" : `${formatDuration(Date.now() - memory.time)} old`;
  const decay =
    halfLifeDays === undefined ? "No half-life is set" : `${age}; half-life ${countOf(halfLifeDays, "day")}`;
  const rows: [name: string, value: number | null, from: string, kind?: string][] = [
    ["Similarity", similarity, similarity === null ? "No model compared them" : "Nearness in meaning", "part"],
    ["Keyword", keyword, keywords.length > 0 ? `Matched: ${keywords.join(", ")}` : "No word in common", "part"],
    ["Relevance", relevance, relevanceText(parts)],
    ["× Recency", recency, decay],
    ["× Importance", importance, `From an importance of ${memory.importance}`],
    ["= Score", score, "", "sum"],
  ];
  return (
    <>
      <h3>Why it is result {place}</h3>
      <table class="ranking" aria-label="Parts of the score">
        <tbody>
          {rows.map(([name, value, from, kind]) => (
            <tr key={name} class={kind}>
              <th scope="row">{name}</th>
              <td class="value">{value === null ? "none" : value.toFixed(3)}</td>
              <td class="muted">{visibleText(from)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function relevanceText({ similarity, keyword, relevance }: Ranking["parts"]): string {
  if (similarity !== null) return "A blend of the two, adjusted for codes, newer versions and the model's scale";
  return relevance > keyword ? "That of an older version of this memory" : "From keywords alone";
}
