import type { JSX } from "preact";
import type { ShownCard } from "../../fleet/views/board/board-types.js";
import { ClippedName } from "../kit/clipped-name.js";
import { Icon } from "../kit/icon.js";
import { momentText } from "../kit/time-text.js";
import { Agent, Line } from "../kit/user-text.js";

/** A brief card is one of a log, which seldom says what a task is. */
export function Card({ card, isBrief }: { card: ShownCard; isBrief: boolean }): JSX.Element {
  const { id, description, priority, attempts, progress, returned, updatedAt } = card;
  const hasFooter = isBrief || (card.assignee ?? card.error ?? returned ?? progress) !== null || card.blockers > 0;
  return (
    <div class={returned ? "card returned" : "card"}>
      <div class="line">
        <span class="id one-line">
          <ClippedName name={id} />
        </span>
        {isBrief && description && <Line text={description} class="title" />}
        <span class="marks muted">
          {attempts > 1 && <Mark icon="debug-restart" label="Attempts" value={attempts} />}
          {priority !== 0 && <Mark icon={priority > 0 ? "arrow-up" : "arrow-down"} label="Priority" value={priority} />}
        </span>
      </div>
      {!isBrief && (
        <div class={hasFooter ? "line" : "two-lines"}>
          <Line text={description} />
        </div>
      )}
      <div class="line muted">
        <Standing card={card} />
        <span class="marks">
          {progress !== null
            ? percentText(progress)
            : isBrief && card.error === null && momentText(updatedAt).split(" ")[0]}
        </span>
      </div>
      {progress !== null && <div class="progress" style={{ width: percentText(progress) }} />}
    </div>
  );
}

export function percentText(share: number): string {
  return `${Math.round(share * 100)}%`;
}

function Mark({ icon, label, value }: { icon: string; label: string; value: number }): JSX.Element {
  return (
    <span class="mark" title={`${label}: ${value}`}>
      <Icon name={icon} label={label} />
      {value}
    </span>
  );
}

/** There is room for one thing: what is wrong, or else who has it. */
function Standing({ card: { returned, blockedBy, blockers, error, assignee } }: { card: ShownCard }): JSX.Element {
  if (returned) {
    return (
      <>
        <Icon name="debug-disconnect" class="warning" />
        <Line text={`Returned: ${returned.from ?? "its agent"} ${returned.died ? "died" : "quit"}`} />
      </>
    );
  }
  if (blockers > 0) {
    const more = blockers > blockedBy.length ? ` and ${blockers - blockedBy.length} more` : "";
    return (
      <>
        <Icon name="lock" />
        <Line text={`Waits for ${blockedBy.join(", ")}${more}`} />
      </>
    );
  }
  return (
    <>
      {assignee !== null && <Agent name={assignee} />}
      {error !== null && <Icon name="error" class="kind-failed" label="Error" />}
      {error !== null && <Line text={error} class="title" />}
    </>
  );
}
