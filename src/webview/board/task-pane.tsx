import { Fragment, type JSX } from "preact";
import { countOf } from "../../base/quantities.js";
import { visibleLines, visibleText } from "../../base/visible-text.js";
import type { TaskAction, TaskDetail, TaskLink } from "../../fleet/views/board/board-types.js";
import type { Stretch } from "../../fleet/views/stretch.js";
import { Icon } from "../kit/icon.js";
import { DetailPane, Facts } from "../kit/detail-pane.js";
import { momentText } from "../kit/time-text.js";
import { Agent, Link } from "../kit/user-text.js";
import { usePulled } from "../kit/use-pulled.js";
import { percentText } from "./card.js";
import { KindIcon } from "./column.js";
import type { Host } from "./protocol.js";

const ACTIONS: Record<TaskAction, string> = { release: "Release…", retry: "Retry" };

interface TaskPaneProps {
  host: Host;
  version: number;
  id: string;
  isTrusted: boolean;
  select: (id: string | undefined) => void;
}

export function TaskPane(props: TaskPaneProps): JSX.Element {
  const { host, version, id, select } = props;
  const { answer: detail, problem } = usePulled(() => host.detail(id), version);
  return (
    <DetailPane label="Selected task" title={id} onClose={() => select(undefined)}>
      {problem && <p>{visibleText(problem)}</p>}
      {detail === null && <p>This task is not on the board that is shown.</p>}
      {detail && <Task {...props} detail={detail} />}
    </DetailPane>
  );
}

function Task({ host, version, id, isTrusted, select, detail }: TaskPaneProps & { detail: TaskDetail }): JSX.Element {
  const { card, status, kind, facts, bodies, dependsOn, neededBy, actions, holder } = detail;
  const { description, assignee, progress, priority, attempts, returned, updatedAt } = card;
  const standing = (
    <span class="with-icon">
      <KindIcon kind={kind} />
      {visibleText(status)}
    </span>
  );
  return (
    <>
      {description && <p class="description">{visibleLines(description)}</p>}
      {returned && (
        <p class="with-icon">
          <Icon name="debug-disconnect" class="warning" />
          {visibleText(
            `${returned.from ?? "Its agent"} ${returned.died ? "died" : "ended"} while it had this task, so it is back on the board.`,
          )}
        </p>
      )}
      <Facts
        facts={[
          ["Status", standing],
          ["Assignee", assignee !== null && <Agent name={assignee} />],
          ["Progress", progress !== null && percentText(progress)],
          ["Priority", priority !== 0 && String(priority)],
          ["Attempts", attempts > 0 && String(attempts)],
          ...facts,
          ["Changed", momentText(updatedAt)],
        ]}
      />
      {actions.length > 0 && (
        <p class="actions">
          {actions.map((action) => (
            <button type="button" key={action} disabled={!isTrusted} onClick={() => void host.act(action, id, holder)}>
              {ACTIONS[action]}
            </button>
          ))}
          {!isTrusted && <span class="muted">Trust this workspace to change a task.</span>}
        </p>
      )}
      {bodies.map(([name, text]) => (
        <Fragment key={name}>
          <h3>{name}</h3>
          <pre>{visibleLines(text)}</pre>
        </Fragment>
      ))}
      <Links title="Depends on" links={dependsOn} select={select} />
      <Links title="Needed by" links={neededBy} select={select} />
      <History host={host} id={id} version={version} />
    </>
  );
}

function Links(props: { title: string; links: Stretch<TaskLink>; select: (id: string) => void }): JSX.Element | null {
  const { total, items } = props.links;
  if (total === 0) return null;
  return (
    <>
      <h3>{props.title}</h3>
      <ul>
        {items.map(({ id, status, kind }) => (
          <li key={id} class="with-icon">
            <KindIcon kind={kind} />
            <span>
              {status === null ? visibleText(id) : <Link text={id} onClick={() => props.select(id)} />}{" "}
              <span class="muted">{visibleText(status ?? "not added yet")}</span>
            </span>
          </li>
        ))}
        {total > items.length && <li class="muted">and {countOf(total - items.length, "more task")}</li>}
      </ul>
    </>
  );
}

function History({ host, id, version }: Pick<TaskPaneProps, "host" | "id" | "version">): JSX.Element {
  const { answer: history, problem } = usePulled(() => host.history(id), version);
  return (
    <>
      <h3>History</h3>
      {!history && <p class="muted">{visibleText(problem ?? "Reading the log…")}</p>}
      {history?.moves.length === 0 && <p class="muted">The log has no event of this task.</p>}
      <ol>
        {!!history?.earlier && <li class="muted">{countOf(history.earlier, "earlier event")}</li>}
        {history?.moves.map(({ text, note, agent, time, file, line }, index) => (
          <li key={index}>
            <Link
              text={text}
              title="Show in the log"
              onClick={() => host.showEvents({ file, line: line ?? undefined })}
            />
            <div class="muted">{visibleText([momentText(time), agent, note].filter(Boolean).join(" · "))}</div>
          </li>
        ))}
      </ol>
      {history && history.moves.length > 0 && (
        <p>
          <Link text="Show all in the log" onClick={() => host.showEvents({ query: history.query })} />
        </p>
      )}
    </>
  );
}
