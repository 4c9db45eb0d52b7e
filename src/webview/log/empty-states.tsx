import type { JSX } from "preact";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import { Icon } from "../kit/icon.js";
import type { Host, LogModel } from "./log-model.js";

const NO_FLEET =
  "No fleet was found in this workspace. Any .jsonl or .jsonl.gz file can be shown here, with no set-up.";

export function NoLog({ host, problem }: { host: Host; problem?: string }): JSX.Element {
  return (
    <div class="log in-panel empty">
      <p>{visibleText(problem ?? NO_FLEET)}</p>
      <button type="button" class="primary" onClick={() => void host.chooseLog()}>
        Choose a Log
      </button>
    </div>
  );
}

export function NoRows({ model }: { model: LogModel }): JSX.Element | null {
  const { overview } = model.feed;
  const name = visibleText(model.opening.log.description);
  if (!overview) return null;
  const chooseAnother = (
    <button type="button" onClick={() => void model.host.chooseLog()}>
      Choose Another Log
    </button>
  );
  if (overview.refusal !== undefined) {
    return (
      <div class="empty">
        <p role="alert">
          <Icon name="error" class="error" /> {visibleText(overview.refusal)}
        </p>
        {chooseAnother}
      </div>
    );
  }
  if (overview.indexing !== null) return <div class="empty">Reading {name}…</div>;
  if (overview.searching !== null) return <div class="empty">Searching…</div>;
  if (overview.rows > 0) {
    return (
      <div class="empty">
        <p>The query matches none of {countOf(overview.rows, "event")}.</p>
        <button type="button" onClick={() => model.setQuery("")}>
          Clear the Query
        </button>
      </div>
    );
  }
  return (
    <div class="empty">
      <p>
        {name} {overview.absent ? "does not exist yet" : "has no events yet"}. Run your agents, and their events appear
        here as they are written.
      </p>
      {chooseAnother}
    </div>
  );
}
