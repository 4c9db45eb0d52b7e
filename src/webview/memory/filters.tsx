import type { JSX } from "preact";
import { cutText } from "../../base/cut-text.js";
import { visibleText } from "../../base/visible-text.js";
import type { Choice, CollectionPage } from "../../fleet/views/memory/memory-view-types.js";
import { IconButton } from "../kit/icon.js";
import { EVERYTHING, isNarrowed, type Narrowing, PERIODS, type Place } from "./place.js";

const FIELDS = { agent: "Agent", run: "Run", tag: "Tag" };

export interface PlaceProps {
  shown: CollectionPage;
  place: Place;
  change: (part: Partial<Place>) => void;
}

export function Filters({ shown, place, change }: PlaceProps): JSX.Element {
  const { narrowing, showsEnded } = place;
  const narrow = (part: Partial<Narrowing>): void => change({ narrowing: { ...narrowing, ...part } });
  const isSearch = shown.listing !== "newest";
  const day = (end: "firstDay" | "lastDay", label: string): JSX.Element => (
    <input
      type="date"
      aria-label={label}
      defaultValue={narrowing[end]}
      onChange={({ currentTarget }) => narrow({ [end]: currentTarget.value })}
    />
  );
  return (
    <div class="toolbar filters" role="group" aria-label="Filters">
      {(["agent", "run", "tag"] as const).map((field) => (
        <Chooser
          key={field}
          label={FIELDS[field]}
          choices={shown.choices[field]}
          value={narrowing[field]}
          choose={(value) => narrow({ [field]: value })}
        />
      ))}
      <select
        aria-label="Time"
        value={narrowing.period}
        onChange={({ currentTarget }) => narrow({ period: currentTarget.value as Narrowing["period"] })}
      >
        {Object.entries(PERIODS).map(([period, { label }]) => (
          <option key={period} value={period}>
            {label}
          </option>
        ))}
      </select>
      {narrowing.period === "days" && (
        <span class="days">
          {day("firstDay", "First day")} to {day("lastDay", "Last day")}
        </span>
      )}
      <IconButton
        icon="clear-all"
        label="Clear Filters"
        disabled={!isNarrowed(narrowing)}
        onClick={() => change({ narrowing: EVERYTHING })}
      />
      <label title={isSearch ? "Neither a search nor a recall finds these" : undefined}>
        <input
          type="checkbox"
          checked={showsEnded && !isSearch}
          disabled={isSearch}
          onChange={({ currentTarget }) => change({ showsEnded: currentTarget.checked })}
        />
        Superseded and forgotten
      </label>
    </div>
  );
}

interface ChooserProps {
  label: string;
  choices: Choice[];
  value: string | undefined;
  choose: (value: string | undefined) => void;
}

function Chooser({ label, choices, value, choose }: ChooserProps): JSX.Element {
  const nameOf = (text: string): string => visibleText(cutText(text, 60));
  const isUnlisted = value !== undefined && !choices.some((choice) => choice.value === value);
  return (
    <select aria-label={label} value={value ?? ""} onChange={(event) => choose(event.currentTarget.value || undefined)}>
      <option value="">Any {label.toLowerCase()}</option>
      {isUnlisted && <option value={value}>{nameOf(value)}</option>}
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {`${nameOf(choice.value)} (${choice.count.toLocaleString("en-US")})`}
        </option>
      ))}
    </select>
  );
}
