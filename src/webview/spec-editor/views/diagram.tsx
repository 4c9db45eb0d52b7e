import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { layOutDiagram } from "../../../spec/design/diagram-layout.js";
import { SHARING, type Sharing } from "../../../spec/design/diagram.js";
import { Icon } from "../../kit/icon.js";
import { useArrowKeys } from "../../kit/use-arrow-keys.js";
import { Link } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";
import { NoneYet } from "../form/parts.js";
import type { Page } from "../page.js";
import { DiagramBand, ICONS } from "./diagram-band.js";

export const diagramView: Page = {
  id: "diagram",
  label: "Diagram",
  icon: "circuit-board",
  heading: "How state flows between agents",
  why: "Point at an agent or a piece, or go to it with the arrow keys, to trace its arrows. Choose it to edit it.",
  Body: Diagram,
};

function Diagram(): JSX.Element {
  const { spec, host, navigator } = useEditor();
  const agents = Object.keys(spec.agents);
  const [chosen, choose] = useState("");
  const onlyAgent = agents.includes(chosen) ? chosen : undefined;
  const layout = useMemo(() => layOutDiagram(spec, onlyAgent), [spec, onlyAgent]);
  const arrowKeys = useArrowKeys("button", "picture");
  if (layout.bands.length === 0 && onlyAgent === undefined) return <NoneYet of="state" />;

  return (
    <>
      <div class="buttons">
        <select
          aria-label="Whose files to show"
          value={onlyAgent ?? ""}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          <option value="">All files</option>
          {agents.map((agent) => (
            <option value={agent}>Files of {agent}</option>
          ))}
        </select>
        <button type="button" onClick={() => void host.exportDesign()}>
          <Icon name="markdown" /> Export Design Page
        </button>
      </div>
      <div class="legend">
        {Object.entries(SHARING).map(([sharing, { label, meaning }]) => (
          <span title={meaning}>
            <Icon name={ICONS[sharing as Sharing]} /> {label}
          </span>
        ))}
        <span title="Several agents write this file.">
          <Icon name="lock" class="warning" /> contended
        </span>
      </div>
      <div class="diagram">
        {["Writers", "", "Files", "", "Readers"].map((title) => (
          <div class="column-title">{title}</div>
        ))}
      </div>
      <div {...arrowKeys}>
        {layout.bands.map((band) => (
          <DiagramBand band={band} />
        ))}
      </div>
      {layout.bands.length === 0 && <p class="empty">{onlyAgent} may use no file. Grant it one in the access grid.</p>}
      {layout.unnamed.length > 0 && (
        <p class="buttons muted">
          No piece names these agents:
          {layout.unnamed.map((agent) => (
            <Link text={agent} onClick={() => navigator.reveal(["agents", agent])} />
          ))}
        </p>
      )}
    </>
  );
}
