import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useReducer, useState } from "preact/hooks";
import { blockerOf } from "../../spec/design/blocker.js";
import { Icon } from "../kit/icon.js";
import { Banners } from "./banners.js";
import { type Editor, EditorContext, indexFindings } from "./editor.js";
import { scrollToPlace } from "./marks.js";
import { Navigation, StepSign } from "./navigation.js";
import { STEPS, VIEWS } from "./pages.js";
import { startStep } from "./steps/start.js";

type AppProps = Pick<Editor, "store" | "host" | "navigator"> & { initialAnswers: Editor["answers"] };

export function App({ store, host, navigator, initialAnswers }: AppProps): JSX.Element {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  store.onChange = navigator.onChange = redraw;
  const [answers, setAnswers] = useState(initialAnswers);
  const { findings } = store.current;
  const editor: Editor = {
    ...store.current,
    store,
    host,
    navigator,
    blocked: blockerOf(findings) !== undefined,
    findingsUnder: useMemo(() => indexFindings(findings), [findings]),
    answers,
    answer: (change) => {
      setAnswers({ ...answers, ...change });
      void host.keepAnswers({ ...answers, ...change });
    },
  };

  const { place } = navigator;
  useLayoutEffect(() => scrollToPlace(place), [place]);
  const page = [...STEPS, ...VIEWS].find(({ id }) => id === place.page) ?? startStep;
  const position = STEPS.indexOf(page);
  const [previous, next] = position < 0 ? [] : [STEPS[position - 1], STEPS[position + 1]];
  const walkTo = (id: string): void => {
    navigator.open(id);
    document.querySelector("h1")?.focus();
  };

  return (
    <EditorContext.Provider value={editor}>
      <div class="spec-editor" data-settled={store.settled}>
        <Navigation current={page} />
        <div class="content">
          <Banners />
          <main class={`page-${page.id}`}>
            <header>
              <h1 tabIndex={-1}>{page.heading}</h1>
              <p class="muted">{page.why}</p>
              <StepSign page={page} />
            </header>
            <page.Body />
            <footer>
              {previous && (
                <button type="button" onClick={() => walkTo(previous.id)}>
                  <Icon name="arrow-left" /> Back
                </button>
              )}
              {next && (
                <button type="button" class="primary" onClick={() => walkTo(next.id)}>
                  Next: {next.label} <Icon name="arrow-right" />
                </button>
              )}
            </footer>
          </main>
        </div>
      </div>
    </EditorContext.Provider>
  );
}
