import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type JsonPath, parseJsonTree, valueOf } from "../../../base/json-tree.js";
import { lineIndex } from "../../../base/line-index.js";
import { sameJson } from "../../../runtime/typescript/json-value.js";
import { valueAt } from "../../../spec/problem.js";
import { useEditor } from "../editor.js";
import { marked } from "../marks.js";

/** How a value is written in a box. An empty box stands for no value. */
export interface Notation {
  print: (value: unknown) => string;
  read: (text: string) => { value?: unknown; fault?: string };
}

const printPlainly = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export const TEXT: Notation = { print: printPlainly, read: (text) => ({ value: text || undefined }) };

export const NUMBER: Notation = {
  print: printPlainly,
  read: (text) => {
    if (text.trim() === "") return {};
    return Number.isFinite(Number(text)) ? { value: Number(text) } : { fault: "Type a number, such as 1500 or 0.5." };
  },
};

export const JSON_VALUE: Notation = {
  print: (value) => {
    const line = JSON.stringify(value) ?? "";
    return line.length > 60 ? JSON.stringify(value, null, 2) : line;
  },
  read: (text) => {
    if (text.trim() === "") return {};
    const { root, problems } = parseJsonTree(text, true);
    const [problem] = problems;
    if (problem) return { fault: `Line ${lineIndex(text)(problem.offset).line}: ${problem.message}` };
    return { value: root && valueOf(root) };
  },
};

interface ValueInputProps {
  path: JsonPath;
  notation: Notation;
  label?: string;
  id?: string;
  describedBy?: string;
  placeholder?: string;
  multiline?: boolean;
  /** What an empty box writes, where the value cannot be left out. */
  whenEmpty?: unknown;
}

/** A box for the value at `path`. What was typed stays as typed for as long as it stands for that value. */
export function ValueInput(props: ValueInputProps): JSX.Element {
  const { path, notation, label, id, describedBy, placeholder, multiline, whenEmpty } = props;
  const { written, store, blocked } = useEditor();
  const value = valueAt(written, path);
  const [typed, setTyped] = useState<{ text: string; value: unknown; fault?: string }>();
  const draft = typed && sameJson(typed.value, value) ? typed : undefined;
  const text = draft?.text ?? notation.print(value);

  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void => {
    const { value: read = whenEmpty, fault } = notation.read(currentTarget.value);
    setTyped({ text: currentTarget.value, value: fault ? value : read, fault });
    if (!fault) store.type(path, read);
  };
  const shared = {
    id,
    value: text,
    placeholder,
    onInput,
    disabled: blocked,
    spellcheck: false,
    "aria-label": label,
    "aria-describedby": describedBy,
    "aria-invalid": draft?.fault !== undefined,
    "data-uncommitted": draft?.fault,
  };

  // A one-line box would drop the line breaks of a value that has them.
  const lines = text.split("\n").length;
  return (
    <div class="value-input" {...marked(path)}>
      {multiline || lines > 1 ? (
        <textarea {...shared} class={notation === TEXT ? "" : "mono"} rows={Math.min(lines, 24)} />
      ) : (
        <input {...shared} type="text" />
      )}
      {draft?.fault && <div class="error">Not in the spec yet. {draft.fault}</div>}
    </div>
  );
}
