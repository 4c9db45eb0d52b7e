import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import type { ColumnKind, ColumnPage } from "../../fleet/views/board/board-types.js";
import type { Span } from "../../fleet/views/stretch.js";
import { Icon } from "../kit/icon.js";
import { shareText } from "../kit/search-box.js";
import { Line } from "../kit/user-text.js";
import { PagedList } from "../kit/paged-list.js";
import { Card } from "./card.js";

/** In pixels, with the gap below a card. */
const ROW_HEIGHT = { full: 78, brief: 58 };

const ICONS: Record<ColumnKind, string> = {
  ready: "circle-large-outline",
  active: "play-circle",
  review: "eye",
  other: "circle-small-filled",
  done: "pass",
  failed: "error",
};

export function KindIcon({ kind }: { kind: ColumnKind }): JSX.Element {
  return <Icon name={ICONS[kind]} class={`kind-${kind}`} />;
}

interface ColumnProps {
  column: ColumnPage;
  isBrief: boolean;
  resetOn: string;
  selected: string | undefined;
  select: (id: string | undefined) => void;
  onSpan: (span: Span) => void;
}

export function Column({ column, isBrief, resetOn, selected, select, onSpan }: ColumnProps): JSX.Element {
  const { status, kind, description, all, cards } = column;
  const ref = useRef<HTMLDivElement>(null);
  // The details open over the columns on the right. `scrollIntoView` would scroll VS Code's own window too.
  useEffect(() => {
    if (!ref.current?.querySelector('[aria-selected="true"]')) return;
    const { offsetLeft, offsetWidth } = ref.current;
    const columns = ref.current.parentElement!;
    columns.scrollLeft = Math.min(
      offsetLeft,
      Math.max(columns.scrollLeft, offsetLeft + offsetWidth - columns.clientWidth),
    );
  }, [selected]);
  return (
    <div class="column" ref={ref}>
      <h2 title={description && visibleText(description)}>
        <KindIcon kind={kind} />
        <Line text={status} />
        <span class="badge">{shareText(cards.total, all)}</span>
      </h2>
      <PagedList
        {...{ onSpan, resetOn, selected }}
        label={visibleText(status)}
        rowHeight={isBrief ? ROW_HEIGHT.brief : ROW_HEIGHT.full}
        stretch={cards}
        keyOf={({ id }) => id}
        onSelect={({ id }) => select(id)}
        onDeselect={() => select(undefined)}
        keys={{
          ArrowLeft: () => stepAside(ref.current!, -1),
          ArrowRight: () => stepAside(ref.current!, 1),
        }}
      >
        {(card) => <Card card={card} isBrief={isBrief} />}
      </PagedList>
    </div>
  );
}

/** Goes to the nearest column that has cards, and there to the card that is level with this one. */
function stepAside(column: HTMLElement, direction: -1 | 1): void {
  const columns = [...column.parentElement!.children];
  const here = columns.indexOf(column);
  const beyond = direction < 0 ? columns.slice(0, here).reverse() : columns.slice(here + 1);
  const list = beyond.find((other) => other.querySelector(".row"))?.querySelector<HTMLElement>(".paged-list");
  if (!list) return;
  const level = (column.querySelector('[aria-selected="true"]') ?? list).getBoundingClientRect().top;
  const rows = [...list.querySelectorAll<HTMLElement>(".row")];
  list.focus();
  (rows.find((row) => row.getBoundingClientRect().bottom > level + 1) ?? rows.at(-1))?.click();
}
