import type { Knowledge } from "./knowledge-api.js";
import { KnowledgeFile } from "./knowledge-file.js";
import { KnowledgeInput } from "./knowledge-input.js";
import { knowledgeReads } from "./knowledge-reads.js";
import { KNOWLEDGE_PIECE, type KnowledgeSettings } from "./knowledge-settings.js";
import { KnowledgeWrites } from "./knowledge-writes.js";
import type { Layer } from "./layer.js";
import { promised } from "./turns.js";

export const knowledgeLayer: Layer<KnowledgeSettings, { knowledge: Knowledge }> = {
  name: "knowledge",
  open(settings, fleet) {
    const type = fleet.type(KNOWLEDGE_PIECE);
    const file = new KnowledgeFile(fleet.store, { path: type.spec.file, type }, settings);
    const input = new KnowledgeInput(settings, fleet.manifest.$defs);
    return {
      members(context) {
        const parts = { address: context.address(KNOWLEDGE_PIECE), file, input };
        const { assert, retract, settle } = new KnowledgeWrites(parts, settings.writers);
        return { knowledge: { ...knowledgeReads(parts), assert, retract, settle } as Knowledge };
      },
      summary: () =>
        promised(() => {
          const { facts, conflicts } = file.whole().counts();
          return facts > 0 ? { text: `Facts: ${facts}. Open conflicts: ${conflicts}.`, facts, conflicts } : undefined;
        }),
    };
  },
};
