import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { isRequired } from "../../../spec/places.js";
import { quote, valueAt } from "../../../spec/problem.js";
import { onKeys } from "../../kit/keys.js";
import { useEditor } from "../editor.js";
import { Prose } from "./parts.js";
import type { Shape } from "./shape.js";

export interface ControlProps {
  path: JsonPath;
  shape: Shape;
  id?: string;
  describedBy?: string;
}

/** A choice, with what the chosen value means. */
export function Choice(props: ControlProps): JSX.Element {
  const { path, shape } = props;
  const value = valueAt(useEditor().written, path) ?? shape.default;
  return (
    <>
      <ChoiceBox {...props} />
      <div class="meaning">
        <Prose text={shape.enumDescriptions?.[shape.enum?.findIndex((choice) => choice === value) ?? -1]} />
      </div>
    </>
  );
}

export function ChoiceBox({ path, shape, id, describedBy, label }: ControlProps & { label?: string }): JSX.Element {
  const { written, store, blocked } = useEditor();
  const choices = shape.enum ?? [];
  const value = valueAt(written, path) ?? shape.default;
  const chosen = choices.find((choice) => choice === value);
  const mayBeUnset = shape.default === undefined && !isRequired(path);
  return (
    <select
      id={id}
      aria-label={label}
      aria-describedby={describedBy}
      disabled={blocked}
      value={chosen ?? (value === undefined ? "" : "?")}
      onChange={({ currentTarget }) => store.set(path, currentTarget.value || undefined)}
    >
      {(mayBeUnset || value === undefined) && <option value="">not set</option>}
      {chosen === undefined && value !== undefined && (
        <option value="?" disabled>
          {quote(value)}
        </option>
      )}
      {choices.map((choice) => (
        <option value={choice}>{choice}</option>
      ))}
    </select>
  );
}

export function Switch({ path, shape, id, describedBy }: ControlProps): JSX.Element {
  const { written, store, blocked } = useEditor();
  const unset = shape.default ?? false;
  return (
    <input
      type="checkbox"
      id={id}
      aria-describedby={describedBy}
      disabled={blocked}
      checked={(valueAt(written, path) ?? unset) === true}
      onChange={({ currentTarget: { checked } }) => store.set(path, checked === unset ? undefined : checked)}
    />
  );
}

interface OptionsProps {
  options: readonly { value: string; label: string; effect?: string }[];
  value: unknown;
  onChange: (value: string) => void;
}

/** Radio buttons, for a choice whose meanings should all be read before one is taken. */
export function Options({ options, value, onChange }: OptionsProps): JSX.Element {
  const name = useId();
  return (
    <div class="options">
      {options.map((option) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onClick={() => onChange(option.value)}
            // The browser makes no click of Space on the one that is checked, which may not have been answered yet.
            onKeyDown={onKeys({ " ": () => onChange(option.value) })}
          />
          <span class="option-label">{option.label}</span>
          <span class="muted">{option.effect}</span>
        </label>
      ))}
    </div>
  );
}
