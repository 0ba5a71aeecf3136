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

/** The wrong trials that the judge passes, each with the reason why it cannot see the fault. */
const unseen = JSON.parse(readFileSync(join(folder, "unseen.json"), "utf8"));

test.each(plays)(
  "the judge fails no right trial of %s, and passes no wrong one but those that it cannot see",
  (name) => {
    const [suite, ...trials] = linesOf(name);
    const tools = readTools(suite.tools);
    const [judge, world] = [createJudge(tools, { closeObjects: true }), worldOf(tools, suite)];
    const disagreements = trials.flatMap(({ id, case: testCase, turns: recorded }) => {
      const turns = recorded.map(({ reply, ...rest }, index) => ({ ...judgeReply(reply, judge, index), ...rest }));
      const ruling = judgeConversation(playedConversation(turns, testCase, world));
      const found = [...faultsOf(ruling, testCase), ...ruling.suspects].map(({ message }) => message);
      const { verdict, why } = labels.get(id);
      return found.length > 0 === (verdict === "wrong" && !(id in unseen)) ? [] : [{ id, why, found }];
    });
    expect(disagreements).toEqual([]);
  },
);
