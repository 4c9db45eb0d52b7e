import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOWEST =
  /(e2e\/(log-panel|spec-editor|history|whole-loop|hostile-text)|tasks\/processes|faults\/faults)\.test\.ts$/;

/** With no past run to go by, vitest takes a file's size for its length, and a long one would end up running alone. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SLOWEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
    sequence: { sequencer: SlowestFirst },
    setupFiles: ["test/fuzz/seeding.ts", "test/support/quick-start.ts"],
    // Tests start Python many times on one generated package, which is compiled once unless this is set.
    env: { PYTHONDONTWRITEBYTECODE: "" },
    projects: [
      // A project with an `exclude` of its own would ignore those on the command line.
      { extends: true, test: { name: "unit", include: ["test/!(e2e)/**/*.test.ts"] } },
      { extends: true, test: { name: "e2e", include: ["test/e2e/**/*.test.ts"] } },
    ],
  },
});
