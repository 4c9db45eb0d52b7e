import type { BirpcReturn } from "birpc";
import type { WhyHost, WhyView } from "./protocol.js";

export type Host = BirpcReturn<WhyHost, WhyView>;
