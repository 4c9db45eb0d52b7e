/** Theme colours that stay readable on the editor's and the panel's background. Red is kept for failures. */
const PALETTE = [
  "--vscode-charts-blue",
  "--vscode-charts-green",
  "--vscode-charts-purple",
  "--vscode-charts-yellow",
  "--vscode-terminal-ansiCyan",
  "--vscode-terminal-ansiMagenta",
  "--vscode-debugTokenExpression-string",
  "--vscode-symbolIcon-classForeground",
];

/** An agent's colour depends on its name alone, so it is the same in every view and every window. */
export function agentColour(agent: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < agent.length; index++) hash = Math.imul(hash ^ agent.charCodeAt(index), 0x01000193);
  return `var(${PALETTE[(hash >>> 16) % PALETTE.length]})`;
}
