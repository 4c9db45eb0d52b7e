import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|notice|copying)/i;
const RULE = `\n\n${"-".repeat(100)}\n\n`;

/** The licence of every package that has code in these bundles, which most licences ask to be passed on. */
export function thirdPartyNotices(bundles: readonly Metafile[]): string {
  const inputs = bundles.flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)));
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${["Fleet State includes code from these packages.", ...notices].join(RULE)}\n`;
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string>;
  const texts = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
}
