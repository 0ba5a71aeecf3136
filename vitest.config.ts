import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // The usual count is one less than the cores, which halves the speed on a runner with two.
  test: { include: ["test/**/*.test.ts"], testTimeout: 180_000, maxWorkers: availableParallelism() },
});
