import type { ComponentChildren, JSX } from "preact";
import "./tabs.css";

interface TabsProps<Value> {
  label: string;
  options: readonly { value: Value; label: ComponentChildren }[];
  value: Value;
  onChange: (value: Value) => void;
}

export function Tabs<Value>({ label, options, value, onChange }: TabsProps<Value>): JSX.Element {
  return (
    <div class="tabs" role="group" aria-label={label}>
      {options.map((option) => (
        <button type="button" aria-pressed={option.value === value} onClick={() => onChange(option.value)}>
          {option.label}
        </button>
      ))}
    </div>
  );
}
