import { builtinModules } from "node:module";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

const VSCODE = { regex: "^vscode$", message: "Only src/extension imports vscode." };
const NODE = {
  regex: `^(node:|(${builtinModules.join("|")})$)`,
  message: "A webview runs in a browser, so it imports no Node module.",
};
const OUTSIDE_RUNTIME = {
  regex: "^(?!node:|zod$|\\./)",
  message: "The runtime is copied into generated output, so it imports only its own folder, Node and zod.",
};
const FRONT_ENDS = ["cli", "mcp", "extension", "webview"];

/** Forbids every front end but `own`. The extension alone may see a webview's protocol. */
function otherFrontEnds(...own) {
  const names = FRONT_ENDS.filter((name) => !own.includes(name)).map((name) =>
    name === "webview" && own.includes("extension") ? "webview/(?!(.*/)?protocol\\.js$)" : `${name}/`,
  );
  return { regex: `^(\\.\\./)+(${names.join("|")})`, message: "Nothing imports a front end." };
}

function forbid(folder, ...patterns) {
  return { files: [`${folder}/**/*.{ts,tsx}`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["dist", ".cache", "**/generated", "**/fixtures"] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-undef": "off",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["{src,scripts,bench}/**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  { files: ["test/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  forbid("src", VSCODE, otherFrontEnds()),
  forbid("src/cli", VSCODE, otherFrontEnds("cli")),
  // The command that starts the MCP server.
  forbid("src/cli/mcp", VSCODE, otherFrontEnds("cli", "mcp")),
  forbid("src/mcp", VSCODE, otherFrontEnds("mcp")),
  forbid("src/extension", otherFrontEnds("extension")),
  forbid("src/webview", VSCODE, NODE, otherFrontEnds("webview")),
  forbid("src/runtime", OUTSIDE_RUNTIME),
);
