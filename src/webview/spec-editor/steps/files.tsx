import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { countOf } from "../../../base/quantities.js";
import { keywordsOf } from "../../../spec/design/schema-kind.js";
import { useEditor } from "../editor.js";
import { Entries, EntryHead } from "../form/entries.js";
import { Fields } from "../form/fields.js";
import { FindingsMark } from "../form/findings.js";
import { marked, NoPieces, Prose } from "../form/parts.js";
import { shapeAt } from "../form/shape.js";
import type { Place } from "../navigator.js";
import type { Page } from "../page.js";

/** With more pieces than this, their list gets a filter. */
const FEW_PIECES = 12;

export const filesStep: Page = {
  id: "files",
  label: "Files and schemas",
  heading: "What is each piece's file, and its schema?",
  why: "A schema stops a malformed value when it is written, and not three agents later when it is read.",
  Body: Files,
  shows: (path) => path[0] === "$defs" || (path[0] === "state" && path.length > 1 && path[2] !== "concurrency"),
  progress: ({ spec }) => {
    const pieces = Object.values(spec.state);
    const bare = pieces.filter(({ format, schema }) => format === "json" && schema === undefined).length;
    if (bare > 0) return { state: "open", summary: `${bare} without a schema` };
    const files = new Set(pieces.map(({ file }) => file)).size;
    return { state: files > 0 ? "answered" : "open", summary: countOf(files, "file") };
  },
};

function Files(): JSX.Element {
  const { written, findingsUnder } = useEditor();
  const pieces = keywordsOf(written.state);
  const names = Object.keys(pieces);
  const [selected, select] = useSelection(names);
  const [filter, setFilter] = useState("");
  const name = names[selected];
  const path = ["state", name ?? ""];
  const piece = keywordsOf(pieces[name ?? ""]);
  const senseless = piece.format === "binary" ? ["schema", "key", "initial"] : piece.format === "text" ? ["key"] : [];

  return (
    <>
      {name === undefined ? (
        <NoPieces />
      ) : (
        <div class="master-detail">
          <div class="master" role="group" aria-label="Pieces">
            {names.length > FEW_PIECES && (
              <input
                type="search"
                placeholder="Filter"
                aria-label="Filter pieces"
                data-uncommitted
                onInput={({ currentTarget }) => setFilter(currentTarget.value.toLowerCase())}
              />
            )}
            {names.map(
              (each, index) =>
                each.toLowerCase().includes(filter) && (
                  <button type="button" title={each} aria-current={index === selected} onClick={() => select(index)}>
                    <span>{each}</span>
                    <FindingsMark findings={findingsUnder(["state", each])} />
                  </button>
                ),
            )}
          </div>
          <section key={selected} class="detail" aria-label={`Piece ${name}`} {...marked(path)}>
            <EntryHead path={path} noun="piece" />
            <Fields path={path} except={["description", ...senseless.filter((field) => !(field in piece))]} />
          </section>
        </div>
      )}
      <h2>Shared schemas</h2>
      <p class="muted">
        <Prose text={shapeAt(["$defs"]).description} /> Each can be chosen as a field's type.
      </p>
      <Entries path={["$defs"]} noun="shared schema" example="Finding" opensNew />
    </>
  );
}

/** The position of the piece that is shown, which a rename keeps. It follows the navigator to a piece. */
function useSelection(names: string[]): [number, (index: number) => void] {
  const { place } = useEditor().navigator;
  const [chosen, choose] = useState<{ index: number; at?: Place }>({ index: 0 });
  const followed = useRef<{ index: number; at?: Place }>({ index: -1 });
  if (followed.current.at !== place) {
    followed.current = { at: place, index: place.path?.[0] === "state" ? names.indexOf(String(place.path[1])) : -1 };
  }
  const index = chosen.at !== place && followed.current.index >= 0 ? followed.current.index : chosen.index;
  return [Math.min(index, names.length - 1), (next) => choose({ index: next, at: place })];
}
