import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { countOf } from "../../../base/quantities.js";
import { keywordsOf } from "../../../spec/design/schema-kind.js";
import { useArrowKeys } from "../../kit/use-arrow-keys.js";
import { Line } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";
import { Entries, EntryHead } from "../form/entries.js";
import { Fields } from "../form/fields.js";
import { FindingsMark } from "../form/findings.js";
import { NoneYet, Prose } from "../form/parts.js";
import { marked } from "../marks.js";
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
  const { written } = useEditor();
  const pieces = keywordsOf(written.state);
  const names = Object.keys(pieces);
  const [selected, select] = useSelection(names);
  const name = names[selected];
  const path = ["state", name ?? ""];
  const piece = keywordsOf(pieces[name ?? ""]);
  const senseless = piece.format === "binary" ? ["schema", "key", "initial"] : piece.format === "text" ? ["key"] : [];

  return (
    <>
      {name === undefined ? (
        <NoneYet of="state" />
      ) : (
        <div class="master-detail">
          <PieceList {...{ names, selected, select }} />
          <section key={selected} class="detail" aria-label={`Piece ${name}`} {...marked(path)}>
            <EntryHead path={path} noun="piece" />
            <Fields path={path} except={["description"]} senseless={senseless} />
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

function PieceList(props: { names: string[]; selected: number; select: (index: number) => void }): JSX.Element {
  const { names, selected, select } = props;
  const { findingsUnder } = useEditor();
  const [filter, setFilter] = useState("");
  const arrowKeys = useArrowKeys("button", "list");
  return (
    <div class="master">
      {names.length > FEW_PIECES && (
        <input
          type="text"
          placeholder="Filter"
          aria-label="Filter pieces"
          data-uncommitted
          onInput={({ currentTarget }) => setFilter(currentTarget.value.toLowerCase())}
        />
      )}
      <div class="pieces" role="group" aria-label="Pieces" {...arrowKeys}>
        {names.map(
          (name, index) =>
            name.toLowerCase().includes(filter) && (
              <button type="button" aria-current={index === selected} onClick={() => select(index)}>
                <Line text={name} />
                <FindingsMark findings={findingsUnder(["state", name])} />
              </button>
            ),
        )}
      </div>
    </div>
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
