import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import { Icon, IconButton } from "../kit/icon.js";
import type { LogModel } from "./log-model.js";
import type { Notice } from "./protocol.js";

const ICONS = { error: "error", warning: "warning", information: "info" };

/** What a person should know about the log, a line each until it is dismissed. */
export function Notices({ model }: { model: LogModel }): JSX.Element {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const notices: Notice[] = [...(model.feed.overview?.notices ?? [])];
  if (model.breakdown) notices.unshift({ severity: "error", text: model.breakdown });
  if (model.message) notices.unshift({ severity: "information", text: model.message });

  return (
    <div class="notices" role="status">
      {notices
        .filter(({ text }) => text === model.message || !dismissed.includes(text))
        .map(({ severity, text }) => (
          <div class="notice" key={text}>
            <Icon name={ICONS[severity]} class={severity} label={severity} />
            <span>{visibleText(text)}</span>
            {severity !== "error" && text !== model.message && (
              <IconButton icon="close" label="Dismiss" onClick={() => setDismissed([...dismissed, text])} />
            )}
          </div>
        ))}
    </div>
  );
}
