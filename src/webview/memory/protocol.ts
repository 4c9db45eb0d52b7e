// All traffic between the Memory view and the extension.
import type {
  MemoryDetail,
  MemoryPage,
  MemoryQuestion,
  ModelUse,
  NewMemory,
  Recalls,
} from "../../fleet/views/memory/memory-view-types.js";
import type { LiveHost, Remote } from "../kit/protocol.js";

export interface MemoryFrame extends MemoryPage {
  use: ModelUse;
  /** The collection that a command last asked for. `serial` tells one such wish from the next. */
  destination: { serial: number; collection: string } | null;
}

export interface MemoryHost extends LiveHost {
  page(question: MemoryQuestion): Promise<MemoryFrame>;
  detail(collection: string, id: string): Promise<MemoryDetail | null>;
  recalls(collection: string, id: string): Promise<Recalls>;
  /** Cancels a download or indexing. Searches go by keywords until `retryModel`. */
  stopModel(): Promise<void>;
  retryModel(): Promise<void>;
  manageTrust(): void;
  /** Gives its id, or null after telling the person why not. */
  remember(collection: string, memory: NewMemory): Promise<string | null>;
  forget(collection: string, id: string, text: string): void;
}

export type Host = Remote<MemoryHost>;
