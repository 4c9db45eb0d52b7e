import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { visibleText } from "../../../base/visible-text.js";
import { type Facet, NAME_ROLES, type NameRole } from "../../../log/log-types.js";
import { valuesOf } from "../../../log/query/edit-query.js";
import { agentColour } from "../../kit/agent-colour.js";
import { ClippedName } from "../../kit/clipped-name.js";
import { Icon } from "../../kit/icon.js";
import { listKeys, onKeys } from "../../kit/keys.js";
import { HoverAction } from "../controls/hover-action.js";
import { below, type Point, Popover } from "../controls/popover.js";
import { useInView } from "../controls/use-in-view.js";
import { useLive } from "../controls/use-live.js";
import type { LogModel } from "../log-model.js";
import { ROLE_TITLES } from "../rows/columns.js";
import "./summary.css";

const MAX_VALUES = 100;

interface RoleProps {
  model: LogModel;
  role: NameRole;
}

function useFacets(model: LogModel): Partial<Record<NameRole, Facet>> {
  return useLive(() => model.host.facets(MAX_VALUES), null, model.feed.overview) ?? {};
}

export function Facets({ model }: { model: LogModel }): JSX.Element {
  const facets = useFacets(model);
  return (
    <aside class="facets" aria-label="Facets">
      {NAME_ROLES.map((role) => (
        <details key={role} open>
          <summary>
            <Icon name="chevron-right" />
            {ROLE_TITLES[role]}
            <span class="muted tally">
              {facets[role]?.distinct.toLocaleString("en-US")}
              {facets[role]?.truncated && "+"}
            </span>
          </summary>
          <FacetList model={model} role={role} facet={facets[role]} />
        </details>
      ))}
    </aside>
  );
}

/** One facet as a drop-down, for when the facets are folded away. */
export function FacetButton({ model, role }: RoleProps): JSX.Element {
  const [at, setAt] = useState<Point>();
  const inUse = [false, true].some((negated) => valuesOf(model.query, role, negated).length > 0);
  return (
    <>
      <button
        type="button"
        class="flat"
        title={`Filter by ${role}`}
        aria-haspopup="listbox"
        aria-expanded={at !== undefined}
        onClick={(event) => setAt(below(event.currentTarget))}
      >
        {ROLE_TITLES[role]}
        <Icon name={inUse ? "filter-filled" : "chevron-down"} />
      </button>
      {at && (
        <Popover at={at} onClose={() => setAt(undefined)}>
          <LoneFacet model={model} role={role} />
        </Popover>
      )}
    </>
  );
}

function LoneFacet({ model, role }: RoleProps): JSX.Element {
  return <FacetList model={model} role={role} facet={useFacets(model)[role]} />;
}

function FacetList({ model, role, facet }: RoleProps & { facet: Facet | undefined }): JSX.Element {
  const id = useId();
  // Unset at first, or each list would scroll the facets to itself as it appears.
  const [moved, setActive] = useState<number>();
  const active = moved ?? 0;
  const [wanted, excluded] = [valuesOf(model.query, role), valuesOf(model.query, role, true)];
  const counted = facet?.values ?? [];
  // A value in the query stays in the list, so that it can be taken out again.
  const uncounted = [...wanted, ...excluded].filter((value) => !counted.some((entry) => entry.value === value));
  const values: { value: string; count?: number }[] = [...counted, ...uncounted.map((value) => ({ value }))];
  const most = counted[0]?.count ?? 1;
  const unlisted = (facet?.distinct ?? 0) - counted.length;

  const toggle = (value: string | undefined, exclude: boolean): void => {
    if (value === undefined) return;
    const listed = excluded.includes(value) || (!exclude && wanted.includes(value));
    if (listed) model.unfilter(role, value);
    else model.filter(role, value, exclude);
  };
  const toggleActive = (exclude: boolean) => () => toggle(values[active]?.value, exclude);
  useInView(moved === undefined ? undefined : id + moved);

  return (
    <div class="facet">
      <div
        role="listbox"
        tabIndex={0}
        aria-label={ROLE_TITLES[role]}
        aria-multiselectable="true"
        aria-activedescendant={active < values.length ? id + active : undefined}
        onKeyDown={onKeys({
          ...listKeys(active, values.length, setActive),
          Enter: toggleActive(false),
          " ": toggleActive(false),
          "-": toggleActive(true),
        })}
      >
        {values.map(({ value, count }, index) => (
          <div
            key={value}
            id={id + index}
            role="option"
            class={excluded.includes(value) ? "facet-value excluded" : "facet-value"}
            style={{ "--share": (count ?? 0) / most }}
            aria-selected={wanted.includes(value)}
            data-active={index === active}
            onClick={(event) => {
              setActive(index);
              toggle(value, event.altKey);
            }}
          >
            {excluded.includes(value) ? (
              <Icon name="eye-closed" label="Excluded" />
            ) : (
              <span class="checkbox">{wanted.includes(value) && <Icon name="check" />}</span>
            )}
            {role === "agent" && <span class="swatch" style={{ background: agentColour(value) }} />}
            <ClippedName name={value} />
            <span class="hover-actions">
              <HoverAction icon="eye-closed" label={`Exclude ${visibleText(value)}`} run={() => toggle(value, true)} />
            </span>
            <span class="tally">{count?.toLocaleString("en-US")}</span>
          </div>
        ))}
      </div>
      {facet && values.length === 0 && <p class="muted">No match has a value for this.</p>}
      {unlisted > 0 && (
        <p class="muted">
          {unlisted.toLocaleString("en-US")} more. Type {role}: in the query to find one.
        </p>
      )}
    </div>
  );
}
