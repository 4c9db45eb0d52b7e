import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import type { Span } from "../../fleet/views/stretch.js";
import { IconButton } from "../kit/icon.js";
import { Notices } from "../kit/notices.js";
import { SearchBox, shareText } from "../kit/search-box.js";
import { usePlace } from "../kit/use-place.js";
import { usePulled } from "../kit/use-pulled.js";
import { Column } from "./column.js";
import type { BoardFrame, Host } from "./protocol.js";
import { TaskPane } from "./task-pane.js";

interface Place {
  search: string;
  selected?: string;
}

export function App({ host, version }: { host: Host; version: number }): JSX.Element {
  const [{ search, selected }, change] = usePlace<Place>({ search: "" });
  const setSearch = (typed: string): void => change({ search: typed });
  const select = (id: string | undefined): void => change({ selected: id });
  const [spans, setSpans] = useState(new Map<string, Span>());
  const question = { search, spans: [...spans] };
  const { answer: frame, problem } = usePulled(() => host.page(question), [question, version]);
  const all = frame?.columns.reduce((sum, column) => sum + column.all, 0) ?? 0;
  const matches = frame?.columns.reduce((sum, { cards }) => sum + cards.total, 0) ?? 0;
  const total = `${shareText(matches, all)} ${all === 1 ? "task" : "tasks"}`;

  return (
    <main class="live-page board">
      <h1 class="screen-reader-only">Task board</h1>
      <div class="toolbar">
        <SearchBox
          label="Filter tasks"
          placeholder={`Filter: text, agent:NAME, ${frame?.log ? "" : "is:blocked, is:returned, "}is:retried`}
          value={search}
          onInput={setSearch}
        />
        {frame && frame.runs.length > 0 && <RunChooser host={host} frame={frame} />}
        {frame && <span class="total muted">{frame.isReading ? `Reading… ${total}` : total}</span>}
        {frame?.log && (
          <IconButton icon="settings" label="Choose the Fields…" onClick={() => void host.chooseFields()} />
        )}
      </div>
      <Notices notices={[problem, ...(frame?.notices ?? [])]} />
      <div class="body">
        <div class="sheet">
          <div class="columns">
            {frame?.columns.map((column) => (
              <Column
                key={column.status}
                column={column}
                isBrief={frame.log !== null}
                resetOn={`${frame.run} ${search}`}
                selected={selected}
                select={select}
                onSpan={(span) => setSpans((known) => new Map(known).set(column.status, span))}
              />
            ))}
          </div>
          {!frame && !problem && <div class="empty">Reading the tasks…</div>}
          {frame && all === 0 && !frame.isReading && <NoTasks host={host} frame={frame} />}
          {all > 0 && matches === 0 && (
            <div class="empty">
              <p>The filter matches none of {countOf(all, "task")}.</p>
              <button type="button" onClick={() => setSearch("")}>
                Clear the Filter
              </button>
            </div>
          )}
        </div>
        {frame && selected !== undefined && (
          <TaskPane key={selected} {...{ host, version, select }} id={selected} isTrusted={frame.isTrusted} />
        )}
      </div>
    </main>
  );
}

function RunChooser({ host, frame: { runs, run, log } }: { host: Host; frame: BoardFrame }): JSX.Element {
  return (
    <label>
      Run
      <select value={run ?? ""} onChange={({ currentTarget }) => void host.chooseRun(currentTarget.value || null)}>
        {log !== null && <option value="">All runs</option>}
        {runs.map((id) => (
          <option key={id} value={id}>
            {visibleText(id)}
          </option>
        ))}
      </select>
    </label>
  );
}

function NoTasks({ host, frame: { log, run } }: { host: Host; frame: BoardFrame }): JSX.Element {
  if (log !== null) {
    return (
      <div class="empty">
        <p>{visibleText(log)} has no task transitions yet. A board is drawn from records such as this one:</p>
        <code>{'{"task": "t1", "from": "pending", "to": "running"}'}</code>
        <p>If the log has them under other names, say which.</p>
        <button type="button" class="primary" onClick={() => void host.chooseFields()}>
          Choose the Fields…
        </button>
      </div>
    );
  }
  return (
    <div class="empty">
      <p>
        There are no tasks {run === null ? "" : `in run ${visibleText(run)} `}yet. One shows as soon as an agent adds
        it:
      </p>
      <code>{'await me.tasks.add({ id: "outline", description: "Draft the outline" })'}</code>
      <button type="button" onClick={() => void host.openSpec()}>
        Open State Spec
      </button>
    </div>
  );
}
