import { expect, test } from "vitest";
import { agentColour } from "../../src/webview/kit/agent-colour.js";

test.each(["agent", "worker-", "résumé_"])("seven agents numbered after %s get seven colours", (stem) => {
  expect(new Set([1, 2, 3, 4, 5, 6, 7].map((number) => agentColour(stem + number))).size).toBe(7);
});
