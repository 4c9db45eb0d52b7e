import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import { NAME_ROLES, ROLES } from "../../log/log-types.js";
import { Icon, IconButton } from "../kit/icon.js";
import { onKeys } from "../kit/keys.js";
import { type MenuGroups, useMenu } from "./controls/menu.js";
import type { LogModel } from "./log-model.js";
import type { TimeMode } from "./protocol.js";
import { QueryBar } from "./query/query-bar.js";
import { ROLE_TITLES } from "./rows/columns.js";
import { Counts } from "./summary/counts.js";
import { FacetButton } from "./summary/facets.js";

const TABS = ["events", "timeline"] as const;
const TIME_MODES: [TimeMode, string][] = [
  ["local", "Local Time"],
  ["utc", "UTC"],
  ["ago", "Relative to Now"],
  ["selected", "Relative to the Selected Event"],
];

interface ToolbarProps {
  model: LogModel;
  /** Whether the facets are showing. */
  facets: boolean;
  /** Moves what is seldom used into More Actions. */
  compact: boolean;
}

export function Toolbar({ model, facets, compact }: ToolbarProps): JSX.Element {
  const { log, place } = model.opening;
  return (
    <div class={compact ? "toolbar compact" : "toolbar"}>
      {place === "panel" && (
        <button
          type="button"
          class="flat source"
          title={`${visibleText(log.description)}. Click to choose another fleet or log.`}
          onClick={() => void model.host.chooseLog()}
        >
          <span class="clipped">{visibleText(log.label)}</span>
          <Icon name="chevron-down" />
        </button>
      )}
      <Tabs model={model} />
      {model.tab === "events" && <EventTools {...{ model, facets, compact }} />}
    </div>
  );
}

function Tabs({ model }: { model: LogModel }): JSX.Element {
  const other = model.tab === "events" ? "timeline" : "events";
  const switchTab = (): void => {
    document.getElementById(`tab-${other}`)?.focus();
    model.showTab(other);
  };
  return (
    <div
      role="tablist"
      class="tabs"
      aria-label="View"
      onKeyDown={onKeys({ ArrowLeft: switchTab, ArrowRight: switchTab })}
    >
      {TABS.map((name) => (
        <button
          type="button"
          id={`tab-${name}`}
          role="tab"
          class="flat"
          tabIndex={model.tab === name ? 0 : -1}
          aria-selected={model.tab === name}
          onClick={() => model.showTab(name)}
        >
          {name === "events" ? "Events" : "Timeline"}
        </button>
      ))}
    </div>
  );
}

function EventTools({ model, facets, compact }: ToolbarProps): JSX.Element {
  const { feed, preferences } = model;
  const { histogram } = preferences;
  const [menu, openMenu] = useMenu();
  const times = TIME_MODES.map(([time, label]) => ({
    label,
    chosen: preferences.time === time,
    run: () => model.prefer({ time }),
  }));
  const parts = [
    { label: "Facets", glyph: "layout-sidebar-left", checked: facets, run: () => model.prefer({ facets: !facets }) },
    { label: "Histogram", glyph: "graph", checked: histogram, run: () => model.prefer({ histogram: !histogram }) },
  ];

  return (
    <>
      <QueryBar model={model} />
      {!facets && !compact && (
        <div class="group">
          {NAME_ROLES.map((role) => (
            <FacetButton key={role} model={model} role={role} />
          ))}
        </div>
      )}
      {feed.overview && <Counts model={model} overview={feed.overview} />}
      <div class="group tools">
        <IconButton
          icon="arrow-up"
          label="Previous Failure (Shift+F8)"
          onClick={() => void model.goToFailure("previous")}
        />
        <IconButton icon="arrow-down" label="Next Failure (F8)" onClick={() => void model.goToFailure("next")} />
        {!compact &&
          parts.map(({ label, glyph, checked, run }) => (
            <IconButton key={label} icon={glyph} label={label} pressed={checked} onClick={run} />
          ))}
        <IconButton
          icon="fold-down"
          label="Follow"
          pressed={feed.following}
          onClick={() => feed.setFollowing(!feed.following)}
        />
        {!compact && (
          <IconButton
            icon="clockface"
            label="Time Format"
            onClick={({ currentTarget }) => openMenu([times], currentTarget)}
          />
        )}
        <IconButton
          icon="ellipsis"
          label="More Actions"
          onClick={({ currentTarget }) =>
            openMenu([...(compact ? [parts, times] : []), ...moreActions(model)], currentTarget)
          }
        />
      </div>
      {menu}
    </>
  );
}

function moreActions({ host, opening }: LogModel): MenuGroups {
  return [
    [
      { label: "Copy Matches", run: () => host.copyMatches() },
      { label: "Export Matches as JSON Lines…", run: () => host.exportMatches("jsonl") },
      { label: "Export Matches as CSV…", run: () => host.exportMatches("csv") },
    ],
    ROLES.map((role) => ({ label: `Choose the Field for ${ROLE_TITLES[role]}…`, run: () => host.chooseField(role) })),
    opening.place === "panel" ? [{ label: "Open in an Editor Tab", run: () => host.openInEditor() }] : [],
  ];
}
