import { dirname } from "node:path";
import { cutText } from "../../../base/cut-text.js";
import { orNothing } from "../../../base/or-nothing.js";
import { collectionsOf, ownPieceOf } from "../../../memory/collections.js";
import { isDownloaded } from "../../../memory/model/hub-cache.js";
import type { Manifest } from "../../../runtime/typescript/manifest.js";
import type { CollectionSettings, Memory } from "../../../runtime/typescript/memory-types.js";
import { isModelFolder } from "../../../spec/sections/memory.js";
import type { FleetOutline } from "../../state/outline.js";
import { foldersAbove } from "../../state/scope.js";
import { EventFinder } from "../event-finder.js";
import { Follower } from "../follower.js";
import { firstProblems, stretchOf, timeOf } from "../stretch.js";
import { KeptMemories } from "./kept-memories.js";
import { type Found, LiveSearch } from "./live-search.js";
import { markedWords, markerOf } from "./marked-text.js";
import type {
  MarkedText,
  MemoryDetail,
  MemoryPage,
  MemoryQuestion,
  MemoryRow,
  ModelState,
  ModelUse,
  Recalls,
} from "./memory-view-types.js";
import { recallsOf } from "./recall-events.js";

const ROW_LENGTH = 300;

interface Followed {
  name: string;
  kept: KeptMemories;
  follower: Follower;
}

/** A fleet's memory as its view shows it: one collection at a time, kept up to date. It writes nothing in the fleet. */
export class LiveMemory {
  private readonly events: EventFinder;
  private followed?: Followed;
  private searching?: { use: ModelUse; search: LiveSearch };
  private found?: Found;

  constructor(
    private readonly outline: FleetOutline,
    private readonly manifest: Manifest,
    private readonly onChange: () => void,
  ) {
    this.events = new EventFinder(outline, onChange);
  }

  /** It never waits for the model. */
  page({ collection, query, filter, showsEnded, span }: MemoryQuestion, use: ModelUse): MemoryPage {
    const all = collectionsOf(this.manifest);
    const collections = all.map(({ name }) => name);
    const settings = all.find(({ name }) => name === collection) ?? all[0];
    if (!settings) return { collections, shown: null };
    const { name, pieces, halfLifeDays } = settings;
    const kept = this.keptOf(name);
    const search = this.searchFor(use);
    const isSearch = query.trim() !== "";
    if (!isSearch) search.clear();
    const found = (this.found = isSearch ? search.ask({ collection: name, query, filter }, kept.revision) : undefined);

    // The results of a search that is under way may be from before a memory was forgotten.
    const results = found?.results.filter(({ id }) => kept.standingOf(id) === "live") ?? [];
    const mark = markerOf(found?.search.query ?? "");
    const rows = stretchOf<Memory & { score?: number }, MemoryRow>(
      isSearch ? results : kept.matching(filter, showsEnded),
      span,
      (memory) => {
        const text = mark(cutText(memory.text.trim().replace(/\s+/g, " "), ROW_LENGTH));
        return { ...rowOf(kept, memory, text), score: memory.score };
      },
    );
    const fallback = use === "allowed" ? found?.fallback : undefined;
    // What the engine says covers the file's problems too.
    const problems = fallback === undefined ? firstProblems(kept.problems) : [];
    const shown = {
      collection: name,
      pieces,
      halfLifeDays,
      rows,
      counts: kept.counts,
      choices: kept.choices(showsEnded && !isSearch),
      listing: found ? "ranked" : isSearch ? "awaited" : "newest",
      model: { ...modelOf(settings), work: search.work, fallback },
      notices: found?.notice === undefined ? problems : [found.notice],
    } as const;
    return { collections, shown };
  }

  /** With its ranking, if it is among the results of the last page. */
  detail(collection: string, id: string): MemoryDetail | null {
    const kept = this.keptOf(collection);
    const { results = [], search } = this.found ?? {};
    const index = results.findIndex((result) => result.id === id);
    const result = results[index];
    const memory = kept.get(id) ?? result;
    if (!memory) return null;
    const mark = markerOf(result ? search!.query : "");
    const text = mark(memory.text);
    const words = [text, ...memory.tags.map(mark)].flatMap(markedWords);
    const keywords = [...new Map(words.map((word) => [word.toLowerCase(), word])).values()];
    const ranking = result && { place: index + 1, score: result.score, parts: result.parts, keywords };
    const { run, importance } = memory;
    return { ...rowOf(kept, memory, text), ...kept.lineageOf(id), run, importance, ranking };
  }

  recalls(collection: string, id: string): Promise<Recalls> {
    return recallsOf(this.events, collection, id);
  }

  /** Ends the engine, with its download and indexing. The next search opens the model afresh. */
  closeSearch(): void {
    this.searching?.search.dispose();
    this.searching = undefined;
  }

  dispose(): void {
    this.closeSearch();
    this.followed?.follower.dispose();
    this.events.dispose();
  }

  private keptOf(name: string): KeptMemories {
    if (this.followed?.name === name) return this.followed.kept;
    const { manifest, outline } = this;
    const kept = new KeptMemories(manifest, outline.root, name);
    const folders = ["", ...foldersAbove(ownPieceOf(manifest, name).file)];
    const refresh = (): void => void (kept.refresh() && this.onChange());
    this.followed?.follower.dispose();
    this.followed = { name, kept, follower: new Follower(outline.root, { folders: () => folders, refresh }) };
    return kept;
  }

  private searchFor(use: ModelUse): LiveSearch {
    if (this.searching?.use === use) return this.searching.search;
    this.closeSearch();
    const { root, spec } = this.outline;
    const network = use === "allowed";
    const withoutModel = network ? undefined : "No model may be used here.";
    const site = { manifest: this.manifest, root, specFolder: spec && dirname(spec.file), network, withoutModel };
    this.searching = { use, search: new LiveSearch(site, this.onChange) };
    return this.searching.search;
  }
}

function rowOf(kept: KeptMemories, { id, agent, time, tags, source }: Memory, text: MarkedText): MemoryRow {
  return { id, text, agent, time: timeOf(time), tags, source, standing: kept.standingOf(id) };
}

function modelOf({ model: name, endpoint }: CollectionSettings): ModelState {
  if (!endpoint) return { name, needsDownload: !isModelFolder(name) && !isDownloaded(name) };
  return { name, endpoint: orNothing(() => new URL(endpoint.url).host) ?? "its endpoint", needsDownload: false };
}
