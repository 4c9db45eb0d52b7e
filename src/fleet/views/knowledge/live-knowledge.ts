import { messageOf } from "../../../base/refusal.js";
import type { Manifest } from "../../../runtime/typescript/manifest.js";
import { KnowledgeReader } from "../../coordination/knowledge.js";
import { pathInRoot } from "../../state/outline.js";
import { foldersAbove } from "../../state/scope.js";
import { Follower } from "../follower.js";
import { firstProblems } from "../stretch.js";
import type { Selection, SlotDetail } from "./knowledge-types.js";
import { KnownFacts } from "./known-facts.js";
import { detailOf } from "./slot-detail.js";

/** A fleet's knowledge, kept up to date. */
export class LiveKnowledge {
  private readonly reader: KnowledgeReader;
  private readonly follower: Follower;
  private drawn?: KnownFacts;
  private failure?: string;

  constructor(manifest: Manifest, root: string, onChange: () => void) {
    this.reader = new KnowledgeReader(manifest, root);
    const folders = ["", ...foldersAbove(pathInRoot(root, this.reader.file))];
    const refresh = (): void => {
      if (!this.refresh()) return;
      this.drawn = undefined;
      onChange();
    };
    this.follower = new Follower(root, { folders: () => folders, refresh });
  }

  get known(): KnownFacts {
    const { reader, failure } = this;
    return (this.drawn ??= new KnownFacts(
      reader.facts({}, { includeInactive: true }),
      reader.conflicts(),
      reader.gaps(),
      firstProblems(failure === undefined ? reader.problems : [failure]),
    ));
  }

  detail(selection: Selection): SlotDetail {
    const { subject, predicate } = selection;
    return detailOf(this.known, selection, this.reader.trail({ subject, predicate }));
  }

  dispose(): void {
    this.follower.dispose();
  }

  private refresh(): boolean {
    const before = this.failure;
    this.failure = undefined;
    try {
      return this.reader.refresh() || before !== undefined;
    } catch (error) {
      return (this.failure = messageOf(error)) !== before;
    }
  }
}
