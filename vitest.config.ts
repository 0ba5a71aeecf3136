import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** The zoo's files are small and slow. Left to the end, one of them would keep a single core busy for a minute. */
class ZooFirst extends BaseSequencer {
  async sort(files) {
    const rankOf = ({ moduleId }) => Number(!moduleId.includes("/test/zoo/"));
    return (await super.sort(files)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    sequence: { sequencer: ZooFirst },
    // The usual count is one less than the cores, which halves the speed on a runner with two.
    maxWorkers: availableParallelism(),
    // No test mocks a module, so the files of one worker can share what it has loaded.
    isolate: false,
    // The build is run as users run it, by Node itself.
    server: { deps: { external: [/\/dist\//] } },
  },
});
