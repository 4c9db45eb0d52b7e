import type { JSX } from "preact";
import { countOf } from "../../../base/quantities.js";
import { tokensOf } from "../../../log/query/parse-query.js";
import { Icon } from "../../kit/icon.js";
import { FindingsButton } from "../findings/row-findings.js";
import type { LogModel } from "../log-model.js";
import type { Overview } from "../protocol.js";

export function Counts({ model, overview }: { model: LogModel; overview: Overview }): JSX.Element {
  const { rows, matches, query, failures, unreadable, indexing, searching } = overview;
  const progress = indexing ?? searching;
  const toggle = (value: string) => () => model.setQuery(withClassToggled(model.query, value));
  return (
    <div class="group counts">
      <span class="muted count" aria-busy={progress !== null}>
        {query.trim() && `${matches.toLocaleString("en-US")} of `}
        {countOf(rows, "event")}
        {progress !== null && `, ${Math.floor(progress * 100)}% ${indexing === null ? "searched" : "read"}`}
      </span>
      {unreadable > 0 && (
        <Tally
          icon="warning"
          count={unreadable}
          title={countOf(unreadable, "unreadable line")}
          onClick={toggle("unreadable")}
        />
      )}
      {failures > 0 && (
        <Tally icon="error" count={failures} title={countOf(failures, "failure")} onClick={toggle("failure")} />
      )}
      <FindingsButton model={model} />
      {progress !== null && <div class="progress" style={{ width: `${progress * 100}%` }} />}
    </div>
  );
}

interface TallyProps {
  icon: "warning" | "error";
  count: number;
  title: string;
  onClick: () => unknown;
}

function Tally({ icon, count, title, onClick }: TallyProps): JSX.Element {
  return (
    <button
      type="button"
      class="flat"
      title={`${title}. Click to show only these.`}
      aria-label={title}
      onClick={onClick}
    >
      <Icon name={icon} class={icon} />
      {count.toLocaleString("en-US")}
    </button>
  );
}

function withClassToggled(query: string, rowClass: string): string {
  const terms = tokensOf(query).map(({ text }) => text);
  const others = terms.filter((term) => !/^is:/i.test(term));
  return (terms.includes(`is:${rowClass}`) ? others : [...others, `is:${rowClass}`]).join(" ");
}
