// Scores the judge's slips on labelled real trials: npm run score:slips [-- --show PART]. labels/slips/README.md has the method.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { anyIndex, isWithin } from "../src/core/base/pointer.js";
import { createJudge } from "../src/core/judge/call.js";
import { judgeConversation } from "../src/core/judge/conversation.js";
import { judgeReply } from "../src/core/judge/turn.js";
import { converted } from "../src/core/generate/convert.js";
import { playedConversation } from "../src/core/simulate/played.js";
import { worldOf } from "../src/core/world/describe.js";
import { readTools } from "../src/core/schema/tools.js";

const targets = { right: 0.98, proven: 0.75, noticed: 0.9 };
const read = (name: string): string => readFileSync(join(import.meta.dirname, "../labels/slips", name), "utf8");
const linesOf = (name: string) =>
  read(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const toolSets = JSON.parse(read("tool-sets.json"));
const labels = new Map(linesOf("labels.jsonl").map(({ id, slips }) => [id, slips]));

/** Every slip and suspect that today's judge finds in a recorded trial. */
function findingsIn({ toolSet, case: stored, turns: recorded }) {
  const { system, tools: definitions } = toolSets[toolSet];
  const tools = readTools(definitions);
  const [judge, world] = [createJudge(tools, { closeObjects: true }), worldOf(tools, { system })];
  const turns = recorded.map(({ reply, ...rest }, index) => ({ ...judgeReply(reply, judge, index), ...rest }));
  const { calls, slips, suspects } = judgeConversation(playedConversation(turns, converted(stored, world), world));
  return {
    accused: [...calls.flatMap((call) => call.slips), ...slips],
    suspected: suspects.filter(({ kind }) => kind !== "missed"),
  };
}

/** Two slips are the same if they are at one place, or one lies within the other. A slip of a whole call goes by its kind. */
function isSamePlace(a, b): boolean {
  const [first, second] = [anyIndex(a.path), anyIndex(b.path)];
  return first === "" || second === ""
    ? first === second || a.kind === b.kind
    : isWithin(first, second) || isWithin(second, first);
}

function scored(trial) {
  const [{ accused, suspected }, labelled] = [findingsIn(trial), labels.get(trial.id)];
  const matched = (slips, others) =>
    slips.map((slip) => ({ ...slip, id: trial.id, isMatched: others.some((other) => isSamePlace(slip, other)) }));
  return {
    part: trial.part,
    accused: matched(accused, labelled),
    labelled: matched(labelled, accused),
    noticed: matched(labelled, [...accused, ...suspected]),
    suspected: matched(suspected, labelled),
  };
}

const matchedIn = (slips): number => slips.filter(({ isMatched }) => isMatched).length;
const share = (count: number, of: number): string =>
  of ? `${count} of ${of} (${((100 * count) / of).toFixed(1)}%)` : "none";
const shareMatched = (slips): string => share(matchedIn(slips), slips.length);

const trials = linesOf("trials.jsonl").map(scored);
for (const part of new Set(trials.map((trial) => trial.part))) {
  const own = trials.filter((trial) => trial.part === part);
  const [accused, labelled, noticed, suspected] = ["accused", "labelled", "noticed", "suspected"].map((side) =>
    own.flatMap((trial) => trial[side]),
  );
  const both = own.filter((trial) => trial.accused.length > 0 && trial.labelled.length > 0).length;
  const trialsWith = (side: string): number => own.filter((trial) => trial[side].length > 0).length;
  const holds =
    matchedIn(accused) >= targets.right * accused.length &&
    matchedIn(labelled) >= targets.proven * labelled.length &&
    matchedIn(noticed) >= targets.noticed * noticed.length;
  console.log(`${holds ? "ok" : "MISSED"}  ${part}, ${own.length} trials`);
  console.log(`      accusations right: ${shareMatched(accused)}; slips proven: ${shareMatched(labelled)}`);
  console.log(
    `      slips proven or suspected: ${shareMatched(noticed)}; suspects that are slips: ${shareMatched(suspected)}`,
  );
  console.log(
    `      accused trials right: ${share(both, trialsWith("accused"))}; trials with a slip found: ${share(both, trialsWith("labelled"))}`,
  );
  for (const kind of new Set([...accused, ...labelled].map((slip) => slip.kind).sort())) {
    const ofKind = (slips) => slips.filter((slip) => slip.kind === kind);
    console.log(`      ${kind}: right ${shareMatched(ofKind(accused))}, found ${shareMatched(ofKind(labelled))}`);
  }
  if (!holds) process.exitCode = 1;
  if (process.argv.at(-1) !== part) continue;
  for (const [side, slips] of Object.entries({
    "wrongly accused": accused,
    "wrongly suspected": suspected,
    missed: noticed,
  }))
    for (const { id, kind, path, message, why } of slips.filter(({ isMatched }) => !isMatched))
      console.log(`${side}: ${id} ${kind} ${path} ${message ?? why}`);
}
