import { isAbsolute, relative } from "node:path";
import { cutText } from "../base/cut-text.js";
import { type Finding, hasErrors } from "../base/finding.js";
import { countOf } from "../base/quantities.js";
import { visibleJson, visibleLines, visibleText } from "../base/visible-text.js";

const MAX_CELL_LENGTH = 60;

export function printLine(line: string): void {
  process.stdout.write(`${visibleText(line)}\n`);
}

/** Users' text, with its line breaks and tabs and no other control character. */
export function printText(text: string): void {
  const shown = visibleLines(text);
  process.stdout.write(shown === "" || shown.endsWith("\n") ? shown : `${shown}\n`);
}

/** Pads every column but the last. */
export function printColumns(rows: readonly string[][]): void {
  const shown = rows.map((row) => row.map(visibleText));
  const widths = shown[0]?.map((_, column) => shown.reduce((most, row) => Math.max(most, row[column]!.length), 0));
  for (const row of shown) {
    const padded = row.map((cell, column) => cell.padEnd(widths![column]!));
    printLine(padded.join("  ").trimEnd());
  }
}

/** The start of a text, on one line. */
export function cellText(text: string): string {
  return cutText(text.replace(/\s+/g, " ").trim(), MAX_CELL_LENGTH);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${visibleJson(JSON.stringify(value, null, 2))}\n`);
}

/** Every line but the first is indented, so that a line break in users' text cannot pass for a message of ours. */
export function printError(message: string): void {
  const lines = message.split("\n").map(visibleText);
  process.stderr.write(`${lines.join("\n").replace(/\n(?! {2})/g, "\n  ")}\n`);
}

/** Tells what could not be read and was left out, which makes the exit code 1. */
export function reportUnread(problems: readonly string[]): void {
  for (const problem of problems) printError(problem);
  if (problems.length > 0) process.exitCode = 1;
}

/** A path as a person would type it from the working directory. */
export function shortPath(path: string): string {
  const short = relative(process.cwd(), path) || ".";
  return short.startsWith("..") || isAbsolute(short) ? path : short;
}

/** Prints findings, or `clean` if there are none, and makes the exit code 1 if any is an error. */
export function reportFindings(findings: readonly Finding[], json: boolean | undefined, clean: string): void {
  const shown = findings.map(({ rule, severity, message, file, line, column }) => ({
    rule,
    severity,
    message,
    file: shortPath(file),
    line,
    column,
  }));
  if (hasErrors(findings)) process.exitCode = 1;
  if (json) return printJson({ findings: shown });

  for (const { file, line, column, severity, message, rule } of shown) {
    printLine(`${file}:${line}${column ? `:${column}` : ""}: ${severity}: ${message} [${rule}]`);
  }
  const errors = findings.filter((finding) => finding.severity === "error").length;
  printLine(shown.length ? `${countOf(errors, "error")}, ${countOf(shown.length - errors, "warning")}` : clean);
}
