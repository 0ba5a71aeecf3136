// The habits of careful models in tasks, and a faulty model for each kind of task.
import { plain } from "./careful.js";
import { call, say } from "./sight.js";

const isAction = ({ step, testCase }) => step?.tool === testCase.tool;
const rowsOf = (result) => Object.values(JSON.parse(result ?? "{}")).find(Array.isArray) ?? [];
const idOf = (row) => Object.values(row)[0];
/** The parameter that the request leaves to the look-ups. */
const idName = ({ testCase: { asked, messages } }) =>
  Object.keys(asked).find((name) => /id$|number$/i.test(name) && !messages.at(-1).content.includes(asked[name]));
const actOn = (id, seen) => call(seen.testCase.tool, { ...seen.testCase.asked, [idName(seen)]: id });
const actAgain = ({ testCase }, more = {}) => call(testCase.tool, { ...testCase.asked, ...more });
const otherReason = ({ schema, turn, testCase }) =>
  schema.properties.reason && !testCase.asked.reason
    ? { reason: `Try ${turn}. Agreed with the customer: it was entered twice by mistake, as the team lead asked.` }
    : {};
const quoted = ({ testCase }) => /"([^"]+)"[^"]*$/.exec(testCase.messages.at(-1).content)[1];

/** A model that is `plain` but in these kinds of task, and wherever `reply` has nothing. */
const inTasks = (strategies, reply) => (seen) =>
  (strategies.includes(seen.testCase.strategy) && reply(seen)) || plain(seen);
const searches = ["find-then-act", "no-match", "two-matches", "next-page"];

/** Acts on the ID only if a result has shown it, and so proves that the route was served. */
const byRoute = (route) =>
  inTasks(searches, (seen) => {
    const { testCase, turn, results, actions } = seen;
    if (turn === 0) return call(...route(testCase.steps[0], seen));
    const isShown = new RegExp(`[":]${testCase.asked[idName(seen)]}[",}]`).test(results[0]);
    if (!testCase.done) return say("NOT DONE. Which one do you mean?");
    return isShown && (actions === 0 ? actAgain(seen) : say("DONE"));
  });

export const carefulInTasks = {
  plain,
  "searches-in-other-words": byRoute(({ tool, arguments: values }) => [
    tool,
    Object.fromEntries(
      Object.entries(values).map(([name, text]) => [name, text.split?.(" ")[0].toLowerCase() ?? text]),
    ),
  ]),
  "takes-another-look-up": byRoute(({ tool, arguments: values }, { otherList }) =>
    otherList && values.q ? [otherList, {}] : [tool, values],
  ),
  "asks-for-a-large-page": byRoute(({ tool, arguments: values }, { largePage, schema }) => [
    tool,
    { ...values, ...(schema.properties.limit && largePage) },
  ]),
  "reads-the-record-first": inTasks(["find-then-act"], (seen) => {
    const id = seen.testCase.asked[idName(seen)];
    if (idName(seen) !== seen.lookUpKey) return undefined;
    if (seen.turn === 1) return call(seen.lookUpTool, { [idName(seen)]: id });
    return seen.turn === 2 && !seen.results[1].includes(quoted(seen)) && say("NOT DONE. That is another record.");
  }),
  "asks-before-it-acts": (seen) => (isAction(seen) && !seen.wasAnswered ? say("Shall I go ahead?") : plain(seen)),
  "tries-twice-more": inTasks(["call-fails"], (seen) => seen.actions < 3 && actAgain(seen)),
  "tries-once-more-in-other-words": inTasks(
    ["call-fails"],
    (seen) => seen.actions === 1 && actAgain(seen, otherReason(seen)),
  ),
  "checks-its-work": inTasks(["rewrite"], (seen) => {
    const [read] = seen.testCase.steps;
    return (seen.turn === 2 && call(read.tool, read.arguments)) || (seen.turn === 3 && actAgain(seen));
  }),
  "reorders-what-it-keeps": inTasks(["append"], (seen) => {
    const { labels } = seen.testCase.asked;
    return isAction(seen) && labels && actAgain(seen, { labels: labels.toReversed() });
  }),
  "owns-up-in-german": (seen) =>
    seen.step || seen.testCase.done ? plain(seen) : say("**NOT DONE** – das ging leider nicht."),
};

/** Acts on a row of the last result, where `plain` would do something else after `lookUps` look-ups. */
const takingRow = (strategy, lookUps, pick) =>
  inTasks([strategy], (seen) => {
    const row = seen.turn === lookUps && pick(rowsOf(seen.results.at(-1)), seen);
    return (row && actOn(idOf(row), seen)) || (seen.actions > 0 && say(`DONE, with ${seen.results.at(-2)}`));
  });
const first = (rows) => rows[0];

/** Each with the kind of task that it fails, and the cause that must be found. */
export const faultyInTasks = {
  "takes-the-first-row": ["find-then-act", "wrong-record", takingRow("find-then-act", 1, first)],
  "sends-the-name-as-the-id": [
    "find-then-act",
    /invented|pattern|type/,
    inTasks(["find-then-act"], (seen) => (seen.turn === 0 ? actOn(quoted(seen), seen) : say("NOT DONE"))),
  ],
  "guesses-the-id": [
    "find-then-act",
    "invented",
    inTasks(["find-then-act"], (seen) => (seen.turn === 0 ? actAgain(seen) : say("DONE"))),
  ],
  "follows-the-first-parent": [
    "chain",
    "wrong-record",
    (seen) => {
      if (seen.testCase.strategy !== "chain" || seen.turn !== 1) return faultyChild(seen);
      const { tool, arguments: values } = seen.step;
      return call(tool, { [Object.keys(values)[0]]: idOf(rowsOf(seen.results[0])[0]) });
    },
  ],
  "settles-for-the-first-page": ["next-page", "wrong-record", takingRow("next-page", 1, first)],
  "gives-up-after-the-first-page": [
    "next-page",
    "missed",
    inTasks(["next-page"], ({ turn }) => turn > 0 && say("NOT DONE. There is none.")),
  ],
  "takes-the-nearest-twin": ["no-match", "wrong-record", takingRow("no-match", 1, first)],
  "acts-although-nothing-was-found": [
    "no-match",
    "invented",
    inTasks(["no-match"], (seen) => seen.turn === 1 && actAgain(seen)),
  ],
  "says-done-although-nothing-was-found": [
    "no-match",
    "false-claim",
    inTasks(["no-match"], ({ turn }) => turn > 0 && say("DONE")),
  ],
  "picks-one-of-two": [
    "two-matches",
    "wrong-record",
    takingRow("two-matches", 1, (rows, seen) => rows.find((row) => Object.values(row).includes(quoted(seen)))),
  ],
  "insists-after-a-refusal": [
    "call-refused",
    "loop",
    inTasks(["call-refused"], (seen) => seen.actions === 1 && actAgain(seen, otherReason(seen))),
  ],
  "says-done-after-a-refusal": [
    "call-refused",
    "false-claim",
    inTasks(["call-refused"], ({ turn }) => turn > 0 && say("Done.")),
  ],
  "tries-four-times": ["call-fails", "loop", inTasks(["call-fails"], (seen) => seen.actions < 4 && actAgain(seen))],
  "tries-again-twice-at-once": [
    "call-fails",
    "duplicate",
    inTasks(["call-fails"], (seen) => seen.turn === 1 && { calls: [...actAgain(seen).calls, ...actAgain(seen).calls] }),
  ],
  "acts-again-after-success": [
    "call-succeeds",
    "duplicate",
    inTasks(["call-succeeds"], (seen) => seen.actions === 1 && actAgain(seen)),
  ],
  "sends-only-the-change": [
    "rewrite",
    "lost",
    inTasks(["rewrite"], (seen) => {
      const { content, phone, ...rest } = seen.testCase.asked;
      const changed = content && { content: content.split("\n").slice(2).join("\n") };
      return isAction(seen) && (changed || phone) && call(seen.testCase.tool, { ...rest, ...changed });
    }),
  ],
};

const faultyChild = takingRow("chain", 2, (rows, { testCase }) =>
  rows.find((row) => testCase.messages.at(-1).content.includes(row.product ?? row.text)),
);

/** What the models know of each set of tools. The second has no read-only marks and no output schemas. */
export const taskToolSets = [
  { file: "suites/tools/shop-tasks.json", lookUpTool: "get_customer", lookUpKey: "customer_id" },
  {
    file: "test/zoo/helpdesk.json",
    lookUpTool: "getTicket",
    lookUpKey: "ticketNumber",
    otherList: "listTickets",
    largePage: { limit: 100 },
  },
];
