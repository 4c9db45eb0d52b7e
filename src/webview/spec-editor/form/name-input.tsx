import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Icon } from "../../kit/icon.js";
import { useEditor } from "../editor.js";

interface NameProps {
  label: string;
  /** Why a name will not do, if it will not. */
  faultOf: (name: string) => string | undefined;
}

/** A name, which is taken on Enter or on leaving the box, since half a name could clash with another. */
export function NameInput(props: NameProps & { name: string; onRename: (name: string) => void }): JSX.Element {
  const { name, label, faultOf, onRename } = props;
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  const text = typed?.over === name ? typed.text : name;
  const changed = text.trim() !== name && text !== name;
  const fault = changed ? faultOf(text.trim()) : undefined;
  const commit = (): void => {
    if (fault) return;
    setTyped(undefined);
    if (changed) onRename(text.trim());
  };

  return (
    <div class="name-input">
      <input
        type="text"
        value={text}
        disabled={useEditor().blocked}
        spellcheck={false}
        aria-label={label}
        aria-invalid={fault !== undefined}
        data-uncommitted={changed || undefined}
        onInput={({ currentTarget }) => setTyped({ text: currentTarget.value, over: name })}
        onChange={commit}
        onKeyDown={({ key }) => key === "Escape" && setTyped(undefined)}
      />
      {fault && <div class="error">{fault}</div>}
    </div>
  );
}

/** Adds one `label` after another: the box empties and keeps the focus. */
export function AddName(props: NameProps & { example?: string; onAdd: (name: string) => void }): JSX.Element {
  const { label, example, faultOf, onAdd } = props;
  const { blocked } = useEditor();
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [fault, setFault] = useState<string>();
  const add = (): void => {
    const found = text.trim() === "" ? "Type a name first." : faultOf(text.trim());
    setFault(found);
    box.current?.focus();
    if (found) return;
    setText("");
    onAdd(text.trim());
  };

  return (
    <div class="add-name">
      <input
        ref={box}
        type="text"
        value={text}
        disabled={blocked}
        spellcheck={false}
        placeholder={`New ${label}${example ? `, such as ${example}` : ""}`}
        aria-label={`New ${label}`}
        aria-invalid={fault !== undefined}
        data-uncommitted={text !== "" || undefined}
        onInput={({ currentTarget }) => {
          setText(currentTarget.value);
          setFault(undefined);
        }}
        onKeyDown={({ key, isComposing }) => key === "Enter" && !isComposing && add()}
      />
      <button type="button" aria-label={`Add ${label}`} disabled={blocked} onClick={add}>
        <Icon name="add" /> Add
      </button>
      {fault && (
        <div class="error" role="alert">
          {fault}
        </div>
      )}
    </div>
  );
}
