// Keeps the latest run of a database as a play: npx jiti scripts/keep-play.ts DB NAME. labels/plays/README.md has the method.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { withStore } from "../src/io/store/store.js";

const [db = "", name = ""] = process.argv.slice(2);

/** All that was said, and nothing that the judge made of it. */
function saidIn({ calls, text, results, answer, isCorrection, broken }) {
  const reply = { kind: "answer", text, calls: calls.map((call) => ({ name: call.name, arguments: call.arguments })) };
  return { reply, results, answer, isCorrection, broken };
}

await withStore(db, { create: false }, async (store) => {
  const stored = store.open(store.list()[0]?.id);
  const { tools, system, world, rules } = stored.run.suite;
  const trials = [...stored.fullCases()].flatMap((group) =>
    group.trials.map(({ slot, turns }) => ({ id: `${name}-${slot}`, case: group.case, turns: turns.map(saidIn) })),
  );
  const lines = [{ tools, system, world, rules }, ...trials].map((line) => `${JSON.stringify(line)}\n`);
  writeFileSync(join(import.meta.dirname, "../labels/plays", `${name}.jsonl`), lines.join(""));
});
