import { countOf } from "../../base/quantities.js";
import { type FileStatus, type LogStatus, ROLES } from "../../log/log-types.js";
import type { Notice, Overview } from "../../webview/log/protocol.js";

const MAX_FILE_NOTICES = 3;

/** The status as the view needs it. It is sent with every frame, so it does not grow with the number of files. */
export function overviewOf({ files, fields, notes, ...counts }: LogStatus, nameOf: (file: string) => string): Overview {
  const [only] = files.length === 1 ? files : [];
  const refusal = only?.state === "refused" ? refusalOf(only) : undefined;
  const aboutFiles = refusal === undefined ? files.flatMap((file) => noticeOf(file, nameOf) ?? []) : [];
  const notices = aboutFiles.slice(0, MAX_FILE_NOTICES);
  if (aboutFiles.length > notices.length) {
    notices.push({
      severity: "warning",
      text: `${countOf(aboutFiles.length - notices.length, "other log")} also changed or cannot be read.`,
    });
  }
  notices.push(...notes.map((text): Notice => ({ severity: "information", text })));

  if (counts.zoneless) notices.push({ severity: "information", text: "Times that name no zone are taken as UTC." });

  const taken = ROLES.map((role) => [role, { taken: fields[role].taken, mapped: fields[role].mapped }]);
  return {
    ...counts,
    fields: Object.fromEntries(taken) as Overview["fields"],
    absent: files.every(({ state }) => state === "absent"),
    refusal,
    notices,
  };
}

function noticeOf(file: FileStatus, nameOf: (file: string) => string): Notice | undefined {
  const { path, state, lastReset } = file;
  if (state === "refused") return { severity: "warning", text: refusalOf(file) };
  if (!lastReset) return undefined;
  const now = state === "absent" ? "Its events will appear if it is written again." : "This is what it holds now.";
  return { severity: "information", text: `${nameOf(path)} was ${lastReset}. ${now}` };
}

function refusalOf({ path, problem }: FileStatus): string {
  return problem ?? `${path} cannot be read.`;
}
