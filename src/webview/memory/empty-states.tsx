import type { JSX } from "preact";
import { countOf } from "../../base/quantities.js";
import type { PlaceProps } from "./filters.js";
import { EVERYTHING, isNarrowed } from "./place.js";
import type { Host } from "./protocol.js";

/** If it is not known what the spec has, a notice says why. */
export function NoCollection({ host, isKnown }: { host: Host; isKnown: boolean }): JSX.Element {
  return (
    <div class="empty">
      {isKnown && (
        <>
          <p>
            This fleet has no memory yet. A collection keeps what its agents learn across runs. Add one to the spec:
          </p>
          <code>{'"memory": { "lessons": { "writers": ["*"] } }'}</code>
        </>
      )}
      <button type="button" class="primary" onClick={() => void host.openSpec()}>
        Open State Spec
      </button>
    </div>
  );
}

export function NoRows({ shown, place, change }: PlaceProps): JSX.Element {
  const { listing, counts, collection, pieces } = shown;
  if (listing === "awaited") return <div class="empty">Searching…</div>;
  if (isNarrowed(place.narrowing) || listing === "ranked") {
    const [label, reset] = isNarrowed(place.narrowing)
      ? ["Clear the Filters", { narrowing: EVERYTHING }]
      : ["Clear the Search", { query: "" }];
    return (
      <div class="empty">
        <p>No memory matches.</p>
        <button type="button" onClick={() => change(reset)}>
          {label}
        </button>
      </div>
    );
  }
  const member = /^[A-Za-z_]\w*$/.test(collection) ? `.${collection}` : `[${JSON.stringify(collection)}]`;
  return (
    <div class="empty">
      <p>There is no memory in {collection}. One shows as soon as you add it, or an agent remembers it:</p>
      <code>{`await me.memory${member}.remember("Short titles get more clicks.")`}</code>
      {pieces.length > 0 && <p>A search also finds what is in {pieces.join(", ")}.</p>}
      {counts.ended > 0 && (
        <button type="button" onClick={() => change({ showsEnded: true })}>
          Show {countOf(counts.ended, "Superseded or Forgotten Memory", "Superseded or Forgotten Memories")}
        </button>
      )}
    </div>
  );
}
