import { ESLint } from "eslint";
import ts from "typescript-eslint";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package-path.js";

// The files are made up, so no type information exists for them.
const eslint = new ESLint({ cwd: packagePath(), overrideConfig: [ts.configs.disableTypeChecked] });

test.each([
  ["src/extension/a/b.ts", "vscode", true],
  ["src/fleet/a.ts", "vscode", false],
  ["src/cli/a.ts", "vscode", false],
  ["src/webview/a/b.tsx", "vscode", false],
  ["src/webview/a/b.tsx", "node:fs", false],
  ["src/webview/a/b.tsx", "path", false],
  ["src/webview/a/b.tsx", "../../spec/parse.js", true],
  ["src/webview/a/b.tsx", "../../extension/feature.js", false],
  ["src/log/a.ts", "../cli/output.js", false],
  ["src/log/a.ts", "../webview/log/protocol.js", false],
  ["src/cli/a/b.ts", "../../extension/feature.js", false],
  ["src/extension/a/b.ts", "../../cli/output.js", false],
  ["src/extension/a/b.ts", "../../webview/log/protocol.js", true],
  ["src/extension/a/b.ts", "../../webview/log/main.js", false],
  ["src/runtime/typescript/a.ts", "../../base/refusal.js", false],
  ["src/runtime/typescript/a.ts", "proper-lockfile", false],
  ["src/runtime/typescript/a.ts", "./b.js", true],
  ["src/runtime/typescript/a.ts", "zod", true],
])("%s importing %s is allowed: %s", async (filePath, module, allowed) => {
  const [result] = await eslint.lintText(`export * from "${module}";\n`, { filePath });
  expect(result.messages.map((message) => message.ruleId)).toEqual(allowed ? [] : ["no-restricted-imports"]);
});
