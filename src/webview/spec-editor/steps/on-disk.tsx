import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DriftReport } from "../../../fleet/drift/drift-types.js";
import { Icon } from "../../kit/icon.js";
import { useEditor } from "../editor.js";
import { Findings } from "../form/findings.js";

/** Where the spec and its fleet's files have come apart. It looks again after an edit, and when `round` changes. */
export function OnDisk({ round }: { round: number }): JSX.Element {
  const { text, host, store } = useEditor();
  const [found, setFound] = useState<DriftReport & { text: string }>();
  const { settled } = store;
  useEffect(() => {
    if (!settled) return undefined;
    const look = (): void => void host.compareWithDisk().then((report) => report && setFound({ ...report, text }));
    look();
    window.addEventListener("focus", look);
    return () => window.removeEventListener("focus", look);
  }, [text, settled, round]);

  // A report's fixes fit only the text that it was made from.
  const report = found?.text === text ? found : undefined;
  return (
    <section aria-label="Compared with the disk" aria-busy={!report}>
      <h2>Compared with the disk</h2>
      {!report && <p class="muted">Reading the generated code, the state and the log…</p>}
      {report?.findings.length === 0 && report.notes.length === 0 && (
        <p>
          <Icon name="pass-filled" class="answered" /> Nothing on disk differs from this spec.
        </p>
      )}
      <Findings findings={report?.findings ?? []} linked />
      {report?.notes.map((note) => (
        <p class="muted">{note}</p>
      ))}
    </section>
  );
}
