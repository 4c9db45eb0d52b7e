import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { cutText } from "../../../base/cut-text.js";
import { countOf } from "../../../base/quantities.js";
import { visibleLines, visibleText } from "../../../base/visible-text.js";
import type { RowDetail } from "../../../log/log-types.js";
import { Icon } from "../../kit/icon.js";
import { listKeys, onKeys } from "../../kit/keys.js";
import { HoverAction } from "../controls/hover-action.js";
import { useMenu } from "../controls/menu.js";
import { useInView } from "../controls/use-in-view.js";
import type { LogModel } from "../log-model.js";
import type { PathKind } from "../protocol.js";
import { CHILDREN_AT_ONCE, type RecordNode, type TreeLine, treeLines, valueText } from "./record-tree.js";
import { linkOf, MAX_SHOWN_LENGTH, type ValueAction, valueActions } from "./value-actions.js";

const MAX_PATH_LENGTH = 1024;
const PREVIEW_LENGTH = 60;

export function ValueTree({ model, detail }: { model: LogModel; detail: RowDetail }): JSX.Element {
  const { text } = detail;
  const [shown, setShown] = useState<ReadonlyMap<number, number>>(new Map());
  const lines = useMemo(() => treeLines(text, shown), [text, shown]);
  const paths = usePathKinds(model, text, lines);
  const [active, setActive] = useState(0);
  const [menu, openMenu] = useMenu();
  useInView(`value-${active}`);

  const link = ({ node, more }: TreeLine): ValueAction | undefined =>
    more ? undefined : linkOf(model, text, node, paths.get(node.start));
  const toggle = ({ node, expanded, more }: TreeLine): void => {
    const count = more ? 2 * (shown.get(node.start) ?? CHILDREN_AT_ONCE) : expanded ? 0 : CHILDREN_AT_ONCE;
    if (more || expanded !== undefined) setShown(new Map(shown).set(node.start, count));
  };
  const showMenu = (index: number, click?: MouseEvent): void => {
    const line = lines[index];
    if (!line || line.more) return;
    setActive(index);
    const groups = [[link(line) ?? []].flat(), valueActions(model, detail, line.node)];
    openMenu(groups, document.getElementById(`value-${index}`), click);
  };

  const current = lines[active];
  const parent = lines.findLastIndex(({ depth }, index) => index < active && depth < (current?.depth ?? 0));
  const onKeyDown = onKeys({
    ...listKeys(active, lines.length, setActive),
    ArrowRight: current?.expanded
      ? () => setActive(active + 1)
      : current?.expanded === false && (() => toggle(current)),
    ArrowLeft: current?.expanded ? () => toggle(current) : parent >= 0 && (() => setActive(parent)),
    Enter: current && (link(current)?.run ?? (() => toggle(current))),
    " ": current && (() => toggle(current)),
    "Shift+F10": () => showMenu(active),
    "Mod+c": current && getSelection()?.isCollapsed && (() => model.host.copy(valueText(text, current.node))),
  });

  return (
    <>
      <div
        role="tree"
        class="detail-body mono"
        tabIndex={0}
        aria-label="Fields of the event"
        aria-activedescendant={current && `value-${active}`}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => showMenu(active, event)}
      >
        {lines.map((line, index) => (
          <div
            id={`value-${index}`}
            role="treeitem"
            class="value-line"
            style={{ paddingLeft: 4 + 12 * line.depth }}
            aria-level={line.depth + 1}
            aria-expanded={line.expanded}
            data-active={index === active}
            onClick={() => {
              setActive(index);
              toggle(line);
            }}
            onContextMenu={(event) => showMenu(index, event)}
          >
            <Icon name={line.expanded === undefined ? "blank" : line.expanded ? "chevron-down" : "chevron-right"} />
            {line.more ? (
              <span class="value-link">Show more…</span>
            ) : (
              <>
                <span class="pair">
                  <span class="key">{visibleText(String(line.node.key))}:</span>{" "}
                  <Value text={text} line={line} link={link(line)} outside={paths.get(line.node.start) === "outside"} />
                </span>
                <span class="hover-actions">
                  {valueActions(model, detail, line.node).map((action) => (
                    <HoverAction {...action} />
                  ))}
                </span>
              </>
            )}
          </div>
        ))}
      </div>
      {menu}
    </>
  );
}

interface ValueProps {
  text: string;
  line: TreeLine;
  link: ValueAction | undefined;
  outside: boolean;
}

function Value({ text, line: { node, expanded }, link, outside }: ValueProps): JSX.Element | null {
  const open = (event: MouseEvent): void => {
    event.stopPropagation();
    link?.run();
  };
  if (link) {
    return (
      <span class={outside ? "string" : "value-link"} title={link.label} onClick={open}>
        {node.kind === "string" ? visibleText(valueText(text, node)) : link.label}
        {outside && <Icon name="circle-slash" class="muted" label="Outside the fleet's root, so it does not open" />}
      </span>
    );
  }
  if (node.kind === "object" || node.kind === "array") {
    const preview = cutText(text.slice(node.start, node.end), PREVIEW_LENGTH);
    return expanded ? null : <span class="muted">{visibleText(preview)}</span>;
  }
  const value = valueText(text, node);
  const rest = value.length - MAX_SHOWN_LENGTH;
  const shown = visibleLines(cutText(value, MAX_SHOWN_LENGTH));
  return (
    <>
      <span class={tokenClass(node, value)}>{node.kind === "string" ? `"${shown}"` : shown}</span>
      {rest > 0 && <span class="muted"> {countOf(rest, "more character")}</span>}
    </>
  );
}

function tokenClass({ kind }: RecordNode, value: string): string {
  if (kind === "string") return "string";
  return /^(true|false|null)$/.test(value) ? "keyword" : "number";
}

/** Which strings name files, by their start in the text. */
function usePathKinds(model: LogModel, text: string, lines: TreeLine[]): ReadonlyMap<number, PathKind> {
  const [kinds, setKinds] = useState<ReadonlyMap<number, PathKind>>(new Map());
  useEffect(() => {
    const strings = lines
      .map(({ node }) => node)
      .filter(({ kind, start, end }) => kind === "string" && end - start < MAX_PATH_LENGTH);
    void model.host
      .classifyPaths(strings.map((node) => valueText(text, node)))
      .then((found) => setKinds(new Map(strings.map(({ start }, index) => [start, found[index] ?? null]))));
  }, [lines]);
  return kinds;
}
