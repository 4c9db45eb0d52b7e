import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { countOf } from "../../../base/quantities.js";
import { EVERY_AGENT } from "../../../spec/definition.js";
import { grantEdits, namesIn } from "../../../spec/design/grants.js";
import { keywordsOf } from "../../../spec/design/schema-kind.js";
import { ownerOfNamesAt } from "../../../spec/places.js";
import { valueAt } from "../../../spec/problem.js";
import { Agent, Link } from "../../kit/user-text.js";
import { useEditor } from "../editor.js";
import { CheckList, FEW_NAMES } from "./check-list.js";
import { Choice, type ControlProps } from "./controls.js";

/** The names that are declared at `owner`, such as the spec's agents or its statuses. */
export function useNamesAt(owner: JsonPath | undefined): string[] {
  const { written } = useEditor();
  return owner ? Object.keys(keywordsOf(valueAt(written, owner))) : [];
}

/** One of the names that another part of the spec declares. */
export function NameChoice(props: ControlProps): JSX.Element {
  return <Choice {...props} shape={{ ...props.shape, enum: useNamesAt(ownerOfNamesAt(props.path)) }} />;
}

/** A list of agents. A name that is no agent's is shown too, so that it can be taken out. */
export function AgentPicker({ path, everyone = "All agents" }: { path: JsonPath; everyone?: string }): JSX.Element {
  const { spec, written, store } = useEditor();
  const [isUnfolded, unfold] = useState(false);
  const owner = path.slice(0, -1);
  const list = String(path.at(-1));
  const chosen = namesIn(written, owner, list);
  const declared = useNamesAt(["agents"]);
  const hasEveryone = chosen.includes(EVERY_AGENT);
  // Dozens of ticks would say no more than the first.
  const isFolded = hasEveryone && declared.length >= FEW_NAMES && !isUnfolded;
  return (
    <div class="agent-picker">
      <CheckList
        names={[...new Set([EVERY_AGENT, ...(isFolded ? [] : declared), ...chosen])]}
        isChosen={(agent) => hasEveryone || chosen.includes(agent)}
        onChange={(agent, granted) => store.apply(grantEdits(spec, written, { path: owner, list, agent, granted }))}
        caption={(agent) => (agent === EVERY_AGENT ? everyone : <Agent name={agent} />)}
      />
      {isFolded && <Link text={`Show ${countOf(declared.length, "agent")}`} onClick={() => unfold(true)} />}
    </div>
  );
}

/** A list of declared names, in the order in which they were chosen. One that is not declared is shown too. */
export function NamePicker({ path }: { path: JsonPath }): JSX.Element {
  const { written, store } = useEditor();
  const chosen = namesIn(written, path.slice(0, -1), String(path.at(-1)));
  return (
    <CheckList
      names={[...new Set([...useNamesAt(ownerOfNamesAt([...path, 0])), ...chosen])]}
      isChosen={(name) => chosen.includes(name)}
      onChange={(name, checked) =>
        store.set(path, checked ? [...chosen, name] : chosen.filter((each) => each !== name))
      }
    />
  );
}

/** The phases that may follow one. A new move is open to every writer. */
export function MovePicker({ path }: { path: JsonPath }): JSX.Element {
  const { store } = useEditor();
  const chosen = useNamesAt(path);
  return (
    <CheckList
      names={[...new Set([...useNamesAt(path.slice(0, -2)), ...chosen])]}
      isChosen={(name) => chosen.includes(name)}
      onChange={(name, checked) => store.set([...path, name], checked ? [EVERY_AGENT] : undefined)}
    />
  );
}
