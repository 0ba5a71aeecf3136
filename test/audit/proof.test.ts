// What an audit keeps and says, so that a reader can check it.
import { expect, test } from "vitest";
import { judgedConversation } from "../../src/core/audit/judged.js";
import { masker } from "../../src/core/audit/mask/mask.js";
import { suspectCollector } from "../../src/core/audit/suspects.js";
import { toolSets } from "../../src/core/audit/tool-sets.js";
import { entriesIn, textOf } from "../report/packs.js";
import { chat, tools } from "./formats.js";
import { asLines, ask, audit, auditOfFile, find, given, refund, rendered } from "./support.js";

const wrongSum = refund("A-1042", "Error: payment amount does not add up", 300);
const auditOf = (...conversations) =>
  auditOfFile(asLines(conversations.map((steps, index) => ({ messages: chat(steps, index), tools }))));

test.each([
  ["a corrected call succeeded", [refund("A-1042")], /later +Reply 4 .*"cents":100[^]*A corrected call got past/],
  ["the same call succeeded", [find, refund("A-1042", "Refunded.", 300)], /The same call succeeded later/],
  ["nothing did", [], /Say in the error what must change, or/],
  ["only another request did", ["Then refund B-7.", refund("B-7")], /Say in the error what must change, or/],
])("a loop shows the earlier error, and its advice is true where %s", async (_, later, advice) => {
  const text = await rendered(await auditOf([ask, find, wrongSum, wrongSum, ...later]), "terminal");
  expect(text).toMatch(/earlier +Reply 2 made the same call, and got: Error: payment amount does not add up/);
  expect(text).toMatch(advice);
  expect(text).not.toContain("will not help");
});

test("the terminal names the worst tool, lists no made-up one, and keeps to 60 lines", async () => {
  const strays = [..."abcdefgh"].map((letter) => [ask, [`tool_${letter}`, {}, `Error: ${letter} is wrong`]]);
  const faults = ["x", 900, 1.5].map((cents) => [ask, find, refund("A-1042", "Error: no", cents), refund("Z-9999")]);
  const result = await auditOf(
    ...strays,
    ...faults,
    [ask, find, wrongSum, wrongSum],
    ["Can you ship it by air?", { says: "No." }],
  );
  const [short, full] = [await rendered(result, "terminal", false), await rendered(result, "terminal")];
  expect([short.split("\n").length <= 60, full.split("\n").length > 60]).toEqual([true, true]);
  expect(short).toMatch(/The worst tool: refund_order\n.*A finding in 7 of its 8 calls.*\n.*An error in 5 of its 8/);
  expect(full).toMatch(/calls to tool_a, .* which do not exist +8 calls/);
  expect(full).not.toMatch(/^ +tool_a +1 /m);
  expect(entriesIn(await rendered(result, "html")).flatMap(({ facets }) => facets.tool)).not.toContain("tool_a");
  expect(await rendered(result, "json")).not.toContain("transcripts");
});

test("once a large log has used up the room, each finding still keeps its proof, and no more", () => {
  const chatter = Array.from({ length: 40 }, () => ["word ".repeat(800), { says: "Yes." }]).flat();
  const steps = [...chatter, ask, find, wrongSum, wrongSum, refund("A-1042")];
  const log = Array.from({ length: 28 }, (_, index) => ({ messages: chat(steps, index), tools }));
  const { transcripts, findings } = audit(log, { noMask: true });
  expect([transcripts.length, findings.length]).toEqual([28, 28]);
  expect(transcripts[0].lines.length).toBe(89);
  expect(
    transcripts
      .at(-1)
      .lines.map(({ role }) => role)
      .join(" "),
  ).toBe("gap user gap call result call result call result");
  expect(transcripts.at(-1).lines[5]).toMatchObject({ repeats: 3, faults: [{ kind: "loop" }] });
});

test("the page has a conversation with an error and no finding, after those with one", async () => {
  const [first, second] = entriesIn(
    await rendered(await auditOf([ask, find, wrongSum], [ask, refund("Z-9999")]), "html"),
  );
  expect([first.facets.fault, second.facets.fault]).toEqual([["invented"], ["error"]]);
  expect(textOf(second.conversation.find(({ opensFor }) => opensFor).pieces)).toBe(wrongSum[2]);
});

test("a suspect is shown, masked, with the line that settles it", async () => {
  const reply = {
    role: "assistant",
    text: "",
    calls: [{ name: "find_order", arguments: '{"email":"ana@example.org"}' }],
  };
  const turn = { reply, at: 0, results: [undefined], request: { messages: [reply] } };
  const logged = { id: "s-1", file: "log", threads: [{ system: "", messages: [reply], turns: [turn] }] };
  const conversation = judgedConversation(logged, toolSets(given), masker({ masks: [] }));
  const [call] = conversation.threads[0].calls;
  const suspect = {
    tool: "find_order",
    path: "",
    kind: "wrong-tool",
    message: "It may act.",
    unknown: "/tools/find_order/effect",
  };
  const collector = suspectCollector();
  collector.add({ ...call, suspects: [suspect] }, conversation);
  const result = { ...(await auditOf([ask, find])), suspects: collector.result() };
  for (const format of ["terminal", "markdown", "html"]) {
    const text = await rendered(result, format);
    expect(text).toMatch(/Suspects[^]*find_order: wrong-tool\?[^]*world: \{ tools: \{ find_order: \{ effect: read/);
    expect(text).not.toContain("ana@");
  }
});
