import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { PREVIEW_LANGUAGES, previewCode } from "../../../codegen/preview/preview.js";
import { Icon } from "../../kit/icon.js";
import { Tabs } from "../../kit/tabs.js";
import { useEditor } from "../editor.js";
import { NoneYet } from "../form/parts.js";
import type { Page } from "../page.js";

export const codeView: Page = {
  id: "code",
  label: "Code preview",
  icon: "code",
  heading: "The code that an agent would write",
  why: "One call for each piece that the agent may use. If one looks awkward, change the design now.",
  Body: Code,
};

function Code(): JSX.Element {
  const { spec, host } = useEditor();
  const agents = Object.keys(spec.agents);
  const [chosen, choose] = useState("");
  const [language, setLanguage] = useState(spec.generate[0]?.language ?? "typescript");
  const agent = agents.includes(chosen) ? chosen : agents[0];
  if (agent === undefined) return <NoneYet of="agents" />;

  const code = previewCode(spec, agent, language);
  return (
    <>
      <div class="buttons">
        <select aria-label="Agent" value={agent} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {agents.map((name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
        <Tabs label="Language" options={PREVIEW_LANGUAGES} value={language} onChange={setLanguage} />
        <button type="button" onClick={() => void host.copy(code)}>
          <Icon name="copy" /> Copy
        </button>
      </div>
      <pre class="code" tabIndex={0} role="region" aria-label="Code">
        {coloured(code)}
      </pre>
    </>
  );
}

/** Comments, texts and keywords, each in its own group. The preview's code is regular enough to need no more. */
const TOKEN =
  /((?:\/\/|#).*)|("(?:[^"\\\n]|\\.)*")|\b(import|from|const|await|async|with|as|if|for|of|in|lambda|pass)\b(?= )/;
const TOKEN_CLASSES = [undefined, "comment", "string", "keyword"];

function coloured(code: string): (JSX.Element | string)[] {
  return code.split(TOKEN).flatMap((part, index) => {
    const kind = TOKEN_CLASSES[index % TOKEN_CLASSES.length];
    return !part ? [] : kind ? <span class={kind}>{part}</span> : part;
  });
}
