import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { cutText } from "../../../base/cut-text.js";
import { formatBytes } from "../../../base/quantities.js";
import { visibleLines, visibleText } from "../../../base/visible-text.js";
import type { Row, RowDetail } from "../../../log/log-types.js";
import { IconButton } from "../../kit/icon.js";
import { onKeys } from "../../kit/keys.js";
import { RowFindings } from "../findings/row-findings.js";
import { focusContent } from "../focus.js";
import type { LogModel } from "../log-model.js";
import { ValueTree } from "./value-tree.js";
import "./detail.css";

const MAX_RAW_LENGTH = 20_000;

export function Detail({ model, row }: { model: LogModel; row: Row }): JSX.Element {
  const { host, feed, preferences } = model;
  const detail = useDetail(model, row);
  // Frames come many times a second, and change nothing here.
  const body = useMemo(
    () =>
      detail &&
      (detail.kind === "event" ? (
        <ValueTree key={detail.text} model={model} detail={detail} />
      ) : (
        <RawText detail={detail} />
      )),
    [detail, feed.pinned],
  );
  const title =
    row.kind === "event"
      ? [row.agent, row.type].filter(Boolean).join(" · ") || "Event"
      : row.kind === "unreadable"
        ? "Unreadable text"
        : "Too large to read";

  return (
    <section
      class="detail"
      aria-label="Selected event"
      style={{ flexBasis: `${100 * preferences.detailShare}%` }}
      onKeyDown={onKeys({ Escape: focusContent })}
    >
      <header>
        <span class="clipped title" title={visibleText(title)}>
          {visibleText(title)}
        </span>
        <button type="button" class="link" title="Go to Line in File" onClick={() => void host.openLine(row)}>
          {row.line === null ? "Go to line" : `Line ${row.line.toLocaleString("en-US")}`}
        </button>
        <IconButton icon="history" label="Show State as of This Event" onClick={() => void host.showStateAsOf(row)} />
        <IconButton icon="copy" label="Copy the Event" onClick={() => void (detail && host.copy(detail.text))} />
        <IconButton
          icon="json"
          label="Open the Event in an Editor"
          onClick={() =>
            void (detail && host.openText(detail.pretty, row.kind === "event" ? "event.json" : "text.txt"))
          }
        />
        <IconButton icon="close" label="Close the Detail" onClick={() => feed.deselect()} />
      </header>
      <RowFindings model={model} row={row} />
      {body}
    </section>
  );
}

/** The last row's detail stays until the next has come, so that holding an arrow key does not flicker. */
function useDetail(model: LogModel, row: Row): RowDetail | undefined {
  const [detail, setDetail] = useState<RowDetail>();
  useEffect(() => {
    let wanted = true;
    void model.host.detail(row).then((found) => wanted && setDetail(found ?? undefined));
    return () => void (wanted = false);
  }, [row.file, row.offset, row.summary, row.time, row.agent, row.run, row.type]);
  return detail;
}

function RawText({ detail: { kind, text, bytes } }: { detail: RowDetail }): JSX.Element {
  const explanation =
    kind === "unreadable"
      ? "This is not a whole JSON object. A writer may have been stopped in the middle of it."
      : `This record of ${formatBytes(bytes)} is past the limit on size or depth. This is how it starts.`;
  return (
    <div class="detail-body raw" tabIndex={0}>
      <p class="muted">{explanation}</p>
      <pre>{visibleLines(cutText(text, MAX_RAW_LENGTH))}</pre>
    </div>
  );
}
