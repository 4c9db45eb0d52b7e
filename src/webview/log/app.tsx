import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { setFocusHome } from "../kit/focus-home.js";
import { onKeys } from "../kit/keys.js";
import { useSize } from "../kit/use-size.js";
import { Detail } from "./detail/detail.js";
import { Sash } from "./detail/sash.js";
import { focusContent, focusQuery } from "./focus.js";
import type { LogModel } from "./log-model.js";
import { Notices } from "./notices.js";
import { useObserved } from "./observable.js";
import { RowList } from "./rows/row-list.js";
import { Facets } from "./summary/facets.js";
import { HistogramStrip } from "./summary/histogram-strip.js";
import { TimelineTab } from "./timeline/timeline-tab.js";
import { Toolbar } from "./toolbar.js";

/** In pixels. An editor tab and a maximised panel are taller, and the default panel is not. */
const TALL = 450;
/** Below this width the whole toolbar would wrap into three or four lines. */
const ROOMY = 560;

export function App({ model }: { model: LogModel }): JSX.Element {
  const { feed, opening, preferences, tab } = useObserved(model);
  const [root, { width, height }] = useSize();
  const facets = preferences.facets ?? (width >= 900 && height >= TALL);
  // Beside the rows, the detail would leave too little of their summaries.
  const stacked = height >= TALL ? width < 1400 : width < 1.2 * height;
  useShortcuts(model);

  return (
    <div class={`log in-${opening.place} ${height >= TALL ? "tall" : ""}`} ref={root}>
      <Toolbar model={model} facets={facets} compact={width < ROOMY} />
      <div class="events" hidden={tab !== "events"}>
        {facets && tab === "events" && <Facets model={model} />}
        <div class={stacked ? "split stacked" : "split"}>
          <div class="matches">
            {preferences.histogram && tab === "events" && <HistogramStrip model={model} />}
            <RowList model={model} />
          </div>
          {feed.selectedRow && (
            <>
              <Sash model={model} stacked={stacked} />
              <Detail model={model} row={feed.selectedRow} />
            </>
          )}
        </div>
      </div>
      <TimelineTab model={model} />
      <Notices model={model} />
    </div>
  );
}

/** For as long as the page lives, its shortcuts work anywhere, and the focus is never lost. */
function useShortcuts(model: LogModel): void {
  useEffect(() => {
    const listener = onKeys({
      F8: () => model.goToFailure("next"),
      "Shift+F8": () => model.goToFailure("previous"),
      "Mod+f": () => {
        model.showTab("events");
        requestAnimationFrame(focusQuery);
      },
    });
    document.addEventListener("keydown", listener);
    setFocusHome(focusContent);
  }, []);
}
