import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import type { JsonPath } from "../../../base/json-tree.js";
import { messageOf } from "../../../base/refusal.js";
import { keywordsOf } from "../../../spec/design/schema-kind.js";
import { removeEdits, renameEdits, renameFault } from "../../../spec/edits/rename.js";
import { quote, valueAt } from "../../../spec/problem.js";
import { nameFault } from "../../../spec/rules/names.js";
import { IconButton } from "../../kit/icon.js";
import { isWithin, useEditor, useFold } from "../editor.js";
import { SchemaEditor } from "../schema/schema-editor.js";
import { Field, Fields } from "./fields.js";
import { Findings, FindingsMark } from "./findings.js";
import { AddName, NameInput } from "./name-input.js";
import { FoldButton } from "./parts.js";
import { marked } from "../marks.js";
import { holdsSchema, shapeAt, starterOf } from "./shape.js";
import { TEXT, ValueInput } from "./value-input.js";

interface EntryProps {
  path: JsonPath;
  noun: string;
}

export interface RowProps extends EntryProps {
  startsOpen: boolean;
}

interface AddProps extends EntryProps {
  example?: string;
  starter?: (name: string) => unknown;
}

interface EntriesProps extends AddProps {
  /** Whether a new entry opens, for those that are of no use until more is said. */
  opensNew?: boolean;
  Row?: (props: RowProps) => JSX.Element;
}

/** A part of the spec whose keys are the user's names. Rows are known by position, so a renamed one keeps the focus. */
export function Entries({ opensNew, Row = Entry, ...props }: EntriesProps): JSX.Element {
  const { path, noun } = props;
  const { written, findingsUnder } = useEditor();
  const added = useRef<string>();
  return (
    <div class="entries">
      <Findings findings={findingsUnder(path).filter((finding) => finding.path.length === path.length)} />
      {Object.keys(keywordsOf(valueAt(written, path))).map((name) => (
        <Row path={[...path, name]} noun={noun} startsOpen={Boolean(opensNew) && name === added.current} />
      ))}
      <AddEntry {...props} onAdded={(name) => (added.current = name)} />
    </div>
  );
}

function AddEntry({
  path,
  noun,
  example,
  starter,
  onAdded,
}: AddProps & { onAdded: (name: string) => void }): JSX.Element {
  const { written, store } = useEditor();
  const isTaken = (name: string): boolean => valueAt(written, [...path, name]) !== undefined;
  return (
    <div {...marked(path)}>
      <AddName
        label={noun}
        example={example}
        faultOf={(name) => (isTaken(name) ? `${quote(name)} is already there.` : nameFault(path, name))}
        onAdd={(name) => {
          store.set([...path, name], starter ? starter(name) : starterOf(shapeAt([...path, name])));
          onAdded(name);
        }}
      />
    </div>
  );
}

/** An entry's name, which renames it everywhere, its description, and the button that removes it everywhere. */
export function EntryHead(props: EntryProps & { before?: ComponentChildren; after?: ComponentChildren }): JSX.Element {
  const { path, noun, before, after } = props;
  const { written, store, blocked } = useEditor();
  const name = String(path.at(-1));
  const shape = shapeAt(path);
  const remove = (): void => {
    try {
      store.apply(removeEdits(store.current.written, path));
    } catch (error) {
      store.refuse(messageOf(error));
    }
  };
  return (
    <div class="entry-head">
      {before}
      <NameInput
        name={name}
        label={`Name of ${noun} ${name}`}
        faultOf={(next) => renameFault(written, path, next)}
        onRename={(next) => store.apply(renameEdits(written, path, next))}
      />
      {(shape.properties?.description || (holdsSchema(shape) && valueAt(written, path) !== false)) && (
        <ValueInput
          path={[...path, "description"]}
          notation={TEXT}
          label={`Description of ${name}`}
          placeholder={shape.properties?.description?.description?.split(". ")[0] ?? "What it means"}
        />
      )}
      {after}
      <IconButton icon="trash" label={`Remove ${noun} ${name}`} disabled={blocked} onClick={remove} />
    </div>
  );
}

interface EntryOptions {
  senseless?: readonly string[];
  /** What to say of it while it is folded. */
  gist?: string;
}

export function Entry({ path, noun, startsOpen, senseless, gist }: RowProps & EntryOptions): JSX.Element {
  const { findingsUnder } = useEditor();
  const findings = findingsUnder(path);
  const [open, setOpen] = useFold((place) => isWithin(place, path), startsOpen);
  const name = String(path.at(-1));
  const shape = shapeAt(path);
  return (
    <div class="entry" role="group" aria-label={`${noun} ${name}`} {...marked(path)}>
      <EntryHead
        path={path}
        noun={noun}
        before={<FoldButton open={open} onToggle={setOpen} label={`Details of ${name}`} />}
        after={open && <FindingsMark findings={findings} />}
      />
      <div class="entry-body">
        {!open && gist && <div class="muted">{gist}</div>}
        {(!open || holdsSchema(shape)) && <Findings findings={findings} />}
        {open && holdsSchema(shape) && <SchemaEditor path={path} />}
        {open && shape.properties && <Fields path={path} except={["description"]} senseless={senseless} />}
        {open && !shape.properties && !holdsSchema(shape) && <Field path={path} label="Value" />}
      </div>
    </div>
  );
}
