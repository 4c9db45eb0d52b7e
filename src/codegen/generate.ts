import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { realPath } from "../base/real-path.js";
import { Refusal } from "../base/refusal.js";
import { type Origin, RECORD_FILE } from "../runtime/typescript/manifest.js";
import type { Target } from "../spec/definition.js";
import { type LoadedSpec, requireValid } from "../spec/spec-file.js";
import { applyPlan, type FolderPlan, planFolder } from "./folder-plan.js";
import type { Language } from "./language.js";
import { buildManifest } from "./manifest.js";
import { python } from "./python/python.js";
import { recordText } from "./record.js";
import { typescript } from "./typescript/typescript.js";

const LANGUAGES: Record<Target["language"], Language> = { typescript, python };

/** What became of one entry of the spec's `generate`. */
export interface TargetResult {
  language: Target["language"];
  /** An absolute path. */
  out: string;
  /** `outdated` comes only from a check. */
  status: "written" | "current" | "outdated";
  /** The files that were written, or would be, relative to `out`. */
  changed: string[];
  /** The stale files that were removed, or would be. */
  removed: string[];
}

/**
 * Brings the accessors of every target up to date or, with `check`, only says whether they are. It throws `Refusal`,
 * having written nothing, if the spec has errors or any target would overwrite a file that is not the generator's.
 */
export async function generateAccessors(loaded: LoadedSpec, { check = false } = {}): Promise<TargetResult[]> {
  const { spec, file } = requireValid(loaded);
  if (spec.generate.length === 0) {
    const example = '"generate": [{ "language": "typescript", "out": "generated/fleet" }]';
    throw new Refusal(`${file} does not say what to generate. Add: ${example}`);
  }
  const plans = await Promise.all(spec.generate.map((target) => planTarget(loaded, target)));

  const shared = plans.filter((plan, index) => plans.findIndex(({ out }) => out === plan.out) < index);
  const refusals = new Set([
    ...shared.map(({ out }) => `${out} is the "out" of two targets.`),
    ...plans.flatMap((plan) => plan.refusals),
  ]);
  if (refusals.size > 0) {
    throw new Refusal(
      [...refusals, 'Nothing was written. Move what is in the way, or choose another "out".'].join("\n"),
    );
  }
  if (!check) plans.forEach(applyPlan);

  return plans.map(({ target, write, remove }) => {
    const difference = check ? "outdated" : "written";
    const status = write.size + remove.length === 0 ? "current" : difference;
    return {
      language: target.language,
      out: outFolder(file, target.out),
      status,
      changed: [...write.keys()],
      removed: remove,
    };
  });
}

async function planTarget({ spec, file }: LoadedSpec, target: Target): Promise<FolderPlan & { target: Target }> {
  // A module sees its own real path, so the way back to the spec is worked out between real paths.
  const out = realPath(outFolder(file, target.out));
  const origin = originOf(join(realPath(dirname(file)), basename(file)), out);
  const manifest = buildManifest(spec);
  const files = await LANGUAGES[target.language].files({ spec, manifest, target, origin });
  files.set(RECORD_FILE, recordText({ language: target.language, origin, files: [...files.keys()].sort(), manifest }));
  return { ...planFolder(out, files, file), target };
}

function outFolder(specFile: string, out: string): string {
  return resolve(dirname(specFile), out.replaceAll("\\", "/"));
}

function originOf(specFile: string, out: string): Origin {
  const steps = (from: string, to: string): string[] => relative(from, to).split(sep);
  return {
    spec: steps(out, specFile).join("/"),
    out: steps(dirname(specFile), out)
      .filter((step) => step !== "..")
      .join("/"),
  };
}
