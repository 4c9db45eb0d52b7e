// One window serves all of these. The first needs its folder empty, and each of the others brings its own files.
import { describe } from "vitest";
import { asTextTests } from "./spec/as-text.js";
import { firstSpecTests } from "./spec/first-spec.js";
import { formsTests } from "./spec/forms.js";
import { sectionsTests } from "./spec/sections.js";
import { git } from "./spec/shared-window.js";
import { useVsCode } from "./support/vscode.js";

const vscode = useVsCode({}, { settings: { "files.autoSave": "off" }, prepare: (folder) => git(folder, "init") });

describe("a first spec", () => firstSpecTests(vscode));
describe("a spec as text", () => asTextTests(vscode));
describe("the forms", () => formsTests(vscode));
describe("the steps of the sections", () => sectionsTests(vscode));
