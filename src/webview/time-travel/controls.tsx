import type { BirpcReturn } from "birpc";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visibleText } from "../../base/visible-text.js";
import { IconButton } from "../kit/icon.js";
import { onKeys } from "../kit/keys.js";
import type { TravelHost, TravelState, TravelView } from "./protocol.js";

interface ControlsProps {
  host: BirpcReturn<TravelHost, TravelView>;
  state: TravelState;
}

export function Controls({ host, state }: ControlsProps): JSX.Element {
  const { when, run, steps, summary, mayChange } = state;
  // The thumb follows the hand at once, and the rest follows as fast as the state can be rebuilt.
  const [wanted, setWanted] = useState<number>();
  const step = wanted ?? state.step;
  const goTo = (next: number): void => {
    setWanted(next);
    void host.goTo(next).then(() => setWanted((latest) => (latest === next ? undefined : latest)));
  };

  const moment = run === undefined ? when : `${when} · ${visibleText(run)}`;
  const place = `${(step + 1).toLocaleString("en-US")} of ${steps.toLocaleString("en-US")}`;
  return (
    <main class="time-travel" onKeyDown={onKeys({ Escape: () => host.backToNow() })}>
      <div class="slider">
        <IconButton icon="chevron-left" label="Previous Step" disabled={step <= 0} onClick={() => goTo(step - 1)} />
        <input
          type="range"
          aria-label="Step in the fleet's history"
          aria-valuetext={`${place}, ${when}`}
          min={0}
          max={steps - 1}
          value={step}
          style={{ "--passed": `${(100 * step) / Math.max(1, steps - 1)}%` }}
          onInput={({ currentTarget }) => goTo(currentTarget.valueAsNumber)}
        />
        <IconButton
          icon="chevron-right"
          label="Next Step"
          disabled={step >= steps - 1}
          onClick={() => goTo(step + 1)}
        />
      </div>
      <div role="status" aria-busy={wanted !== undefined}>
        <p class="summary" title={visibleText(summary)}>
          {visibleText(summary)}
        </p>
        <p class="muted" title={moment}>
          {moment}
        </p>
      </div>
      <div class="actions">
        <button type="button" class="primary" onClick={() => void host.backToNow()}>
          Back to Now
        </button>
        <IconButton
          icon="discard"
          label="Roll Back to Here…"
          disabled={!mayChange}
          onClick={() => void host.rollBack()}
        />
        <IconButton icon="repo-forked" label="Fork from Here…" disabled={!mayChange} onClick={() => void host.fork()} />
        <p class="muted step">{place}</p>
      </div>
    </main>
  );
}
