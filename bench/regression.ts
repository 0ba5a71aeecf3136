// npm run bench:regression. How often the comparison raises a false alarm, and how often it catches a real rise.
import { regressedShare } from "../test/support/simulate.ts";

const pairs = 2000;
const settings = [
  { rate: 0.001 },
  { rate: 0.02 },
  { rate: 0.3 },
  { rate: 0.05, repeats: [3, 3], uneven: true },
  { rate: 0.1, repeats: [1, 3] },
  { rate: 0.1, repeats: [3, 1] },
  { rate: 0.02, rise: 0.08 },
];
for (const setting of settings) {
  const share = regressedShare({ ...setting, pairs });
  const holds = setting.rise ? share >= 0.95 : share <= 0.05;
  console.log(
    `${holds ? "ok" : "MISSED"}  ${JSON.stringify(setting)}: regressed in ${(100 * share).toFixed(1)}% of ${pairs}`,
  );
  if (!holds) process.exitCode = 1;
}
