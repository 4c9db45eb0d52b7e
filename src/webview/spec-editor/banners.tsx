import type { JSX } from "preact";
import { visibleText } from "../../base/visible-text.js";
import { blockerOf } from "../../spec/design/blocker.js";
import { Icon, IconButton } from "../kit/icon.js";
import { useEditor } from "./editor.js";
import { LineLink } from "./form/findings.js";

/** Says why the forms take no edits, or did not take the last one. */
export function Banners(): JSX.Element | null {
  const { text, findings, store, host, navigator } = useEditor();
  const blocker = blockerOf(findings);
  if (text.trim() === "") {
    return (
      <div class="banner" role="alert">
        <Icon name="info" />
        <span>This file is empty.</span>
        <button
          type="button"
          class="primary"
          onClick={() => void host.startSpec().then(() => navigator.reveal(["name"]))}
        >
          Start a Spec Here
        </button>
      </div>
    );
  }
  if (blocker) {
    return (
      <div class="banner" role="alert">
        <Icon name="error" class="error" />
        <span>
          The forms show what is readable, and take no edits until <LineLink finding={blocker} /> is mended.{" "}
          {visibleText(blocker.message)}
        </span>
      </div>
    );
  }
  if (!store.refusal) return null;
  return (
    <div class="banner" role="alert">
      <Icon name="warning" class="warning" />
      <span>{visibleText(store.refusal)}</span>
      <IconButton icon="close" label="Dismiss" onClick={() => store.refuse(undefined)} />
    </div>
  );
}
