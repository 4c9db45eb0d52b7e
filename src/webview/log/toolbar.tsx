import type { JSX } from "preact";
import { countOf } from "../../base/quantities.js";
import { NAME_ROLES, ROLES } from "../../log/log-types.js";
import { tokensOf } from "../../log/query/parse-query.js";
import { Icon, IconButton } from "../kit/icon.js";
import { type MenuGroups, useMenu } from "./controls/menu.js";
import { FindingsButton } from "./findings/row-findings.js";
import type { LogModel } from "./log-model.js";
import type { Overview, TimeMode } from "./protocol.js";
import { QueryBar } from "./query/query-bar.js";
import { ROLE_TITLES } from "./rows/headings.js";
import { FacetButton } from "./summary/facets.js";

const TIME_MODES: [TimeMode, string][] = [
  ["local", "Local Time"],
  ["utc", "UTC"],
  ["ago", "Relative to Now"],
  ["selected", "Relative to the Selected Event"],
];

export function Toolbar({ model, facets }: { model: LogModel; facets: boolean }): JSX.Element {
  const { feed, opening, preferences, tab } = model;
  const [menu, openMenu] = useMenu();
  const timeMenu = TIME_MODES.map(([time, label]) => ({
    label,
    checked: preferences.time === time,
    run: () => model.prefer({ time }),
  }));

  return (
    <div class="toolbar">
      {opening.place === "panel" && (
        <button
          type="button"
          class="flat source"
          title={`${opening.log?.description}. Click to choose another fleet or log.`}
          onClick={() => void model.host.chooseLog()}
        >
          <span class="clipped">{opening.log?.label}</span>
          <Icon name="chevron-down" />
        </button>
      )}
      <div role="tablist" class="tabs" aria-label="View">
        {(["events", "timeline"] as const).map((name) => (
          <button
            type="button"
            role="tab"
            class="flat"
            aria-selected={tab === name}
            onClick={() => model.showTab(name)}
          >
            {name === "events" ? "Events" : "Timeline"}
          </button>
        ))}
      </div>
      {tab === "events" && (
        <>
          <QueryBar model={model} />
          {!facets && (
            <div class="group">
              {NAME_ROLES.map((role) => (
                <FacetButton key={role} model={model} role={role} />
              ))}
            </div>
          )}
          {feed.overview && <Counts model={model} overview={feed.overview} />}
          <div class="group">
            <IconButton
              icon="arrow-up"
              label="Previous Failure (Shift+F8)"
              onClick={() => void model.goToFailure("previous")}
            />
            <IconButton icon="arrow-down" label="Next Failure (F8)" onClick={() => void model.goToFailure("next")} />
          </div>
          <div class="group">
            <IconButton
              icon="layout-sidebar-left"
              label="Facets"
              pressed={facets}
              onClick={() => model.prefer({ facets: !facets })}
            />
            <IconButton
              icon="graph"
              label="Histogram"
              pressed={preferences.histogram}
              onClick={() => model.prefer({ histogram: !preferences.histogram })}
            />
            <IconButton
              icon="fold-down"
              label="Follow"
              pressed={feed.following}
              onClick={() => feed.setFollowing(!feed.following)}
            />
            <IconButton icon="clock" label="Time Format" onClick={(event) => openMenu(event, [timeMenu])} />
            <IconButton icon="ellipsis" label="More Actions" onClick={(event) => openMenu(event, moreActions(model))} />
          </div>
        </>
      )}
      {menu}
    </div>
  );
}

function Counts({ model, overview }: { model: LogModel; overview: Overview }): JSX.Element {
  const { rows, matches, query, failures, unreadable, indexing, searching } = overview;
  const progress = indexing ?? searching;
  const toggle = (value: string) => () => model.setQuery(withClassToggled(model.query, value));
  return (
    <div class="group counts">
      <span class="muted count" aria-busy={progress !== null}>
        {query.trim() && `${matches.toLocaleString("en-US")} of `}
        {countOf(rows, "event")}
        {progress !== null && `, ${Math.floor(progress * 100)}% ${indexing === null ? "searched" : "read"}`}
      </span>
      {unreadable > 0 && (
        <Tally
          icon="warning"
          count={unreadable}
          title={countOf(unreadable, "unreadable line")}
          onClick={toggle("unreadable")}
        />
      )}
      {failures > 0 && (
        <Tally icon="error" count={failures} title={countOf(failures, "failure")} onClick={toggle("failure")} />
      )}
      <FindingsButton model={model} />
      {progress !== null && <div class="progress" style={{ width: `${progress * 100}%` }} />}
    </div>
  );
}

interface TallyProps {
  icon: "warning" | "error";
  count: number;
  title: string;
  onClick: () => unknown;
}

function Tally({ icon, count, title, onClick }: TallyProps): JSX.Element {
  return (
    <button
      type="button"
      class="flat"
      title={`${title}. Click to show only these.`}
      aria-label={title}
      onClick={onClick}
    >
      <Icon name={icon} class={icon} />
      {count.toLocaleString("en-US")}
    </button>
  );
}

function withClassToggled(query: string, rowClass: string): string {
  const terms = tokensOf(query).map(({ text }) => text);
  const others = terms.filter((term) => !/^is:/i.test(term));
  return (terms.includes(`is:${rowClass}`) ? others : [...others, `is:${rowClass}`]).join(" ");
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
