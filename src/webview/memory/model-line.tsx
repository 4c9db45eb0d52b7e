import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import type { ModelState, ModelUse } from "../../fleet/views/memory/memory-view-types.js";
import { progressText } from "../../memory/progress.js";
import { Icon } from "../kit/icon.js";
import { Link } from "../kit/user-text.js";
import type { Host } from "./protocol.js";

interface ModelLineProps {
  host: Host;
  model: ModelState;
  use: ModelUse;
  isSearch: boolean;
}

interface Told {
  icon: string;
  text: string;
  action?: [label: string, act: () => unknown];
}

/** What a search goes by, and what it is waiting for. */
export function ModelLine(props: ModelLineProps): JSX.Element {
  const { icon, text, action } = toldOf(props);
  const { work } = props.model;
  const share = work && work.kind !== "search" && work.total > 0 ? work.done / work.total : undefined;
  return (
    <div class="model">
      <Icon name={icon} class={icon === "warning" ? "warning" : ""} />
      <p>
        {/* A reader would speak each tick of the count, so the bar has it instead. */}
        <span role="status" aria-live={work && work.kind !== "search" && work.done > 0 ? "off" : "polite"}>
          {visibleText(text)}
        </span>{" "}
        {action && <Link text={action[0]} onClick={action[1]} />}
      </p>
      {work && (
        <div
          class={`progress ${share === undefined ? "endless" : ""}`}
          role="progressbar"
          aria-label={work.kind === "search" ? "Search" : work.kind === "index" ? "Indexing" : "Download"}
          aria-valuenow={share === undefined ? undefined : Math.floor(100 * share)}
          style={{ width: share === undefined ? "" : `${100 * share}%` }}
        />
      )}
    </div>
  );
}

function toldOf({ host, model, use, isSearch }: ModelLineProps): Told {
  const { name, endpoint, needsDownload, work, fallback } = model;
  if (use === "untrusted") {
    const text =
      "This workspace is not trusted, so nothing is called or written: a search goes by keywords, and memories cannot be added or forgotten.";
    return { icon: "shield", text, action: ["Manage Trust", () => host.manageTrust()] };
  }
  if (use === "stopped") {
    const text = "Cancelled, so a search goes by keywords. What was downloaded and indexed is kept.";
    return { icon: "debug-pause", text, action: ["Resume", () => host.retryModel()] };
  }
  if (work && work.kind !== "search") {
    const until = work.kind === "download" ? "Results go by keywords until then." : "Keywords find the rest.";
    const text = `${progressText(work)}. ${isSearch ? until : ""}`;
    return {
      icon: work.kind === "download" ? "cloud-download" : "sync",
      text,
      action: ["Cancel", () => host.stopModel()],
    };
  }
  if (fallback !== undefined)
    return { icon: "warning", text: fallback, action: ["Try Again", () => host.retryModel()] };
  if (needsDownload) {
    return { icon: "cloud-download", text: `The first search downloads the model ${name}, which then runs locally.` };
  }
  const where = endpoint === undefined ? "locally" : `at ${endpoint}, which is sent each query and memory`;
  return { icon: endpoint === undefined ? "sparkle" : "cloud", text: `A search uses ${name}, ${where}.` };
}
