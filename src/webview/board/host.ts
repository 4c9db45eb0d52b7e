import type { BirpcReturn } from "birpc";
import type { LiveView } from "../kit/protocol.js";
import type { BoardHost } from "./protocol.js";

export type Host = BirpcReturn<BoardHost, LiveView>;
