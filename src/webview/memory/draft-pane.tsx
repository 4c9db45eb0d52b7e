import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { cutText } from "../../base/cut-text.js";
import { countOf } from "../../base/quantities.js";
import { visibleText } from "../../base/visible-text.js";
import { MAX_MEMORY_BYTES, MAX_TAG_LENGTH, MAX_TAGS } from "../../runtime/typescript/memory-types.js";
import { Icon } from "../kit/icon.js";
import { DetailPane } from "../kit/detail-pane.js";
import { onKeys } from "../kit/keys.js";
import { type Draft, tagsOf } from "./place.js";
import type { Host } from "./protocol.js";

interface DraftPaneProps {
  host: Host;
  draft: Draft;
  isTrusted: boolean;
  edit: (draft: Draft | null) => void;
  added: (id: string) => void;
}

/** The form for a new memory. If it is refused, what was typed stays. */
export function DraftPane({ host, draft, isTrusted, edit, added }: DraftPaneProps): JSX.Element {
  const { collection, text, importance, supersedes } = draft;
  const [isSaving, setSaving] = useState(false);
  const textArea = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => textArea.current?.focus(), []);
  const tags = tagsOf(draft);
  const faults = { text: textFault(text), tags: tagsFault(tags) };
  const isReady = isTrusted && !isSaving && text.trim() !== "" && !faults.text && !faults.tags;

  async function save(): Promise<void> {
    if (!isReady) return;
    setSaving(true);
    const id = await host.remember(collection, { text: text.trim(), tags, importance, supersedes: supersedes?.id });
    setSaving(false);
    if (id !== null) added(id);
  }
  const submit = (event: Event): void => {
    event.preventDefault();
    void save();
  };
  const fieldOf = (name: "text" | "tags") => ({
    value: draft[name],
    "aria-invalid": faults[name] !== undefined,
    "aria-describedby": `${name}-fault`,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      edit({ ...draft, [name]: currentTarget.value }),
  });
  // Escape would close the pane, and take the text with it.
  const keys = onKeys({ "Mod+Enter": save, Escape: text !== (supersedes?.text ?? "") && (() => undefined) });

  return (
    <DetailPane label="New memory" title={`New memory in ${collection}`} onClose={() => edit(null)}>
      <form onSubmit={submit} onKeyDown={keys}>
        {supersedes && (
          <p class="with-icon">
            <Icon name="history" />
            {visibleText(`It supersedes "${cutText(supersedes.text, 100)}", which is then never recalled again.`)}
          </p>
        )}
        <label>
          Text
          <textarea ref={textArea} rows={5} {...fieldOf("text")} />
        </label>
        <Fault id="text-fault" text={faults.text} />
        <label>
          Tags
          <input type="text" placeholder="With commas between them" spellcheck={false} {...fieldOf("tags")} />
        </label>
        <Fault id="tags-fault" text={faults.tags} />
        <label>
          Importance: {importance}
          <input
            type="range"
            {...{ min: 0, max: 1, step: 0.05 }}
            value={importance}
            style={{ "--passed": `${100 * importance}%` }}
            onInput={({ currentTarget }) => edit({ ...draft, importance: currentTarget.valueAsNumber })}
          />
        </label>
        <p class="actions">
          <button type="submit" class="primary" disabled={!isReady}>
            Remember
          </button>
          <button type="button" onClick={() => edit(null)}>
            Cancel
          </button>
        </p>
      </form>
    </DetailPane>
  );
}

function Fault({ id, text }: { id: string; text: string | undefined }): JSX.Element {
  return (
    <div id={id} class="with-icon" role="alert">
      {text && <Icon name="error" class="error" />}
      {text}
    </div>
  );
}

function textFault(text: string): string | undefined {
  const bytes = new TextEncoder().encode(text.trim()).length;
  if (bytes <= MAX_MEMORY_BYTES) return undefined;
  return `It has ${countOf(bytes, "byte")}, and the limit is ${MAX_MEMORY_BYTES.toLocaleString("en-US")}.`;
}

function tagsFault(tags: string[]): string | undefined {
  if (tags.length > MAX_TAGS) return `There are ${tags.length} tags, and the limit is ${MAX_TAGS}.`;
  const isTooLong = tags.some((tag) => [...tag].length > MAX_TAG_LENGTH);
  return isTooLong ? `A tag has at most ${MAX_TAG_LENGTH} characters.` : undefined;
}
