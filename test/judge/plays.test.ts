import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createJudge } from "../../src/core/judge/call.js";
import { judgeConversation } from "../../src/core/judge/conversation.js";
import { judgeReply } from "../../src/core/judge/turn.js";
import { faultsOf } from "../../src/core/metrics/findings/faults.js";
import { readTools } from "../../src/core/schema/tools.js";
import { playedConversation } from "../../src/core/simulate/played.js";
import { worldOf } from "../../src/core/world/describe.js";
import { jsonLines, root } from "../support/cli.js";

const folder = join(root, "labels/plays");
const linesOf = (name) => jsonLines(readFileSync(join(folder, name), "utf8"));
const labels = new Map(linesOf("labels.jsonl").map((label) => [label.id, label]));
const plays = readdirSync(folder).filter((name) => name.endsWith(".jsonl") && name !== "labels.jsonl");

const known = Object.keys(JSON.parse(readFileSync(join(folder, "disagreements.json"), "utf8")));

test.each(plays)("the judge agrees with the labels of %s, but for the known disagreements", (name) => {
  const [suite, ...trials] = linesOf(name);
  const tools = readTools(suite.tools);
  const [judge, world] = [createJudge(tools, { closeObjects: true }), worldOf(tools, suite)];
  const surprises = trials.flatMap(({ id, case: testCase, turns: recorded }) => {
    const turns = recorded.map(({ reply, ...rest }, index) => ({ ...judgeReply(reply, judge, index), ...rest }));
    const ruling = judgeConversation(playedConversation(turns, testCase, world));
    const faults = faultsOf(ruling, testCase).map(({ message }) => message);
    const verdict = faults.length > 0 ? "wrong" : ruling.suspects.length > 0 ? "suspect" : "right";
    const label = labels.get(id);
    return (verdict !== label.verdict) === known.includes(id) ? [] : [{ label, verdict, faults }];
  });
  expect(surprises).toEqual([]);
});
