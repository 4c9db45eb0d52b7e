import type { BirpcReturn } from "birpc";
import type { LiveView } from "../kit/protocol.js";
import type { KnowledgeHost } from "./protocol.js";

export type Host = BirpcReturn<KnowledgeHost, LiveView>;
