// The memories are model-written.
import { daysAgo, lines } from "../memory/fleet.js";

export const HOSTILE = '<img src=x onerror="document.title=1"> $(zap) [a](command:x) \u202e';

const by = (agent: string, run: string, days: number) => ({ agent, run, time: daysAgo(days) });

export const LESSONS = lines(
  { id: "dublin", text: "The image server is in Dublin.", ...by("a", "r1", 40) },
  {
    id: "story",
    text: "Posts that open with a personal story keep readers longer.",
    tags: ["style"],
    ...by("a", "r1", 30),
  },
  { id: "stock", text: "Stock photos lower the click rate.", tags: ["images", "style"], ...by("b", "r1", 20) },
  { id: "e4012", text: "Uploads that fail with E4012 work when retried.", importance: 1, ...by("b", "r2", 3) },
  { id: "frankfurt", text: "The image server is in Frankfurt.", supersedes: ["dublin"], ...by("b", "r2", 2) },
  { id: "hostile", text: HOSTILE, tags: ["__proto__"], ...by("a", "r2", 0.5) },
  { forgets: "stock", ...by("a", "r2", 0.1) },
);
