/** Theme colours that stay readable on the editor's and the panel's background. Red is kept for failures. */
const PALETTE = [
  "--vscode-charts-blue",
  "--vscode-charts-green",
  "--vscode-charts-purple",
  "--vscode-charts-yellow",
  "--vscode-terminal-ansiCyan",
  "--vscode-terminal-ansiMagenta",
  "--vscode-symbolIcon-classForeground",
];

/**
 * An agent's colour depends on its name alone, so it is the same in every view and every window. The hash is linear in
 * the last character, so `worker-1`, `worker-2` and so on take the colours in turn.
 */
export function agentColour(agent: string): string {
  let hash = 0;
  for (let index = 0; index < agent.length; index++) hash = (Math.imul(hash, 17) + agent.charCodeAt(index)) >>> 0;
  return `var(${PALETTE[hash % PALETTE.length]})`;
}
