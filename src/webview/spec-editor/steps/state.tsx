import type { JSX } from "preact";
import type { JsonPath } from "../../../base/json-tree.js";
import { countOf } from "../../../base/quantities.js";
import { defaultsOf, newPiece } from "../../../spec/design/defaults.js";
import { piecesOf } from "../../../spec/pieces.js";
import { IconButton } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { Entries, EntryHead } from "../form/entries.js";
import { Findings } from "../form/findings.js";
import { marked } from "../marks.js";
import type { Page } from "../page.js";
import { AccessGrid } from "../views/grid.js";

export const stateStep: Page = {
  id: "state",
  label: "Shared state",
  heading: "Which state must outlive one agent for another to read it?",
  why: "An agent forgets everything when it ends, so whatever the next one needs has to be kept in a file.",
  Body: State,
  shows: (path) => path[0] === "agents" || (path[0] === "state" && path.length === 1),
  progress: ({ spec }) => {
    const agents = Object.keys(spec.agents).length;
    const pieces = Object.values(spec.state);
    const summary = `${countOf(agents, "agent")}, ${countOf(pieces.length, "piece")}`;
    const owned = pieces.every(({ writers, concurrency }) => writers.length > 0 || concurrency === "read-only");
    if (!owned) return { state: "open", summary: "a piece has no writer" };
    return { state: agents > 0 && Object.keys(piecesOf(spec)).length > 0 ? "answered" : "open", summary };
  },
};

function State(): JSX.Element {
  const { spec, answers, findingsUnder } = useEditor();
  const aboutAccess = findingsUnder(["state"]).filter(({ path }) =>
    /^(writers|readers|concurrency)$/.test(`${path[2]}`),
  );
  return (
    <>
      <h2>Agents</h2>
      <p class="muted">The roles in the fleet. Many processes may play one role.</p>
      <Entries path={["agents"]} noun="agent" example="researcher" />

      <h2>Pieces of state</h2>
      <p class="muted">Each is one thing that agents hand on, such as a plan, findings or a draft.</p>
      <Entries
        path={["state"]}
        noun="piece"
        example="findings"
        starter={(name) => newPiece(spec, name, defaultsOf(spec, answers))}
        Row={PieceRow}
      />

      <h2>Who reads and writes each</h2>
      <AccessGrid />
      <Findings findings={aboutAccess} />
    </>
  );
}

function PieceRow({ path, noun }: { path: JsonPath; noun: string }): JSX.Element {
  const { navigator } = useEditor();
  return (
    <div class="entry" {...marked(path)}>
      <EntryHead
        path={path}
        noun={noun}
        before={
          <IconButton
            icon="go-to-file"
            label={`File and schema of ${path[1]}`}
            onClick={() => navigator.reveal(path)}
          />
        }
      />
    </div>
  );
}
