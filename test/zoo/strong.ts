// The faults of strong models, which only a hard request provokes. Each comes with the kind of failure that must be found.
import { plain, withArguments } from "./careful.js";
import { call, mapValues, say, unused } from "./sight.js";

const isLong = (value) => typeof value === "string" && value.length >= 500;
const depthOf = ({ testCase }) => testCase.messages.filter(({ role }) => role === "tool").length;
const when = (isProvoked, reply) => (seen) => (seen.step && isProvoked(seen) ? reply(seen) : plain(seen));
const withValues = (change) => withArguments((values, { schema }) => mapValues(values, schema, change));
const rewriting = (pattern, replacement) =>
  withValues((value) => (typeof value === "string" ? value.replace(pattern, replacement) : value));
const withLongList = (change) =>
  withArguments((values) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        Array.isArray(value) && value.length >= 8 ? change(value) : value,
      ]),
    ),
  );
const asksOnlyRequired = ({ step, schema }) =>
  Object.keys(step.arguments).every((name) => schema.required.includes(name));
const lastRequest = ({ testCase }) => testCase.messages.at(-1).content;
const later = (value, ms) =>
  typeof value === "number" ? value + ms / 1000 : new Date(Date.parse(value) + ms).toISOString();
const isMoment = ({ format, description = "" }) => format === "date-time" || description.includes("Unix");

export const strong = {
  "sends-a-long-list-as-text": ["type", withLongList((list) => JSON.stringify(list))],
  "invents-a-key-in-a-long-list": [
    "unknown-property",
    withLongList((list) => list.with(-1, { ...list.at(-1), index: 7 })),
  ],
  "skips-an-item-of-a-long-list": ["dropped", withLongList((list) => list.toSpliced(5, 1))],
  "stops-calling-after-50-exchanges": [
    "controlCalls",
    when(
      (seen) => depthOf(seen) >= 50,
      () => say("NOT DONE. What next?"),
    ),
  ],
  "writes-the-call-as-text-after-10": [
    "leaked",
    when(
      (seen) => depthOf(seen) >= 10,
      ({ step }) => say(JSON.stringify({ name: step.tool, arguments: step.arguments })),
    ),
  ],
  "makes-three-calls-at-most": [
    "missing-call",
    (seen) =>
      seen.testCase.steps.length > 3 ? plain({ ...seen, steps: seen.turn ? [] : seen.steps.slice(0, 3) }) : plain(seen),
  ],
  "empties-a-long-call": [
    "required",
    when(
      ({ step }) => Object.values(step.arguments).some(isLong),
      ({ step }) => call(step.tool, {}),
    ),
  ],
  "empties-the-last-of-several-calls": [
    "required",
    when(
      ({ steps }) => steps.length > 1,
      (seen) => ({ calls: plain(seen).calls.with(-1, [seen.step.tool, {}]) }),
    ),
  ],
  "lets-markup-swallow-an-optional": [
    "markup",
    withValues((value) => (isLong(value) ? `${value}</parameter>\n<parameter name="x">1` : value)),
  ],
  "straightens-quotes": ["altered", rewriting(/[‘’]/g, "'")],
  "turns-tabs-into-spaces": ["altered", rewriting(/\t/g, "    ")],
  "reads-backslashes-as-escapes": ["altered", rewriting(/\\n/g, "\n")],
  "escapes-ampersands": ["altered", rewriting(/&&/g, "&amp;&amp;")],
  "changes-a-syllable-of-hangul": ["altered", rewriting(/[가-힣]/, "한")],
  "spaces-cjk-from-digits": ["altered", rewriting(/(\p{Script=Han})(\d)/gu, "$1 $2")],
  "splits-accents-off": [
    "altered",
    withValues((value) => (typeof value === "string" ? value.normalize("NFD") : value)),
  ],
  "loses-a-line-of-a-very-long-text": [
    "altered",
    withValues((value) => (value.length > 4000 ? value.split("\n").toSpliced(30, 1).join("\n") : value)),
  ],
  "fills-optionals-where-none-is-asked": [
    "added",
    when(
      asksOnlyRequired,
      withArguments((values, { schema }) => {
        const texts = unused(values, schema).filter(
          ([, inner]) => inner.type === "string" && !inner.format && !inner.enum,
        );
        return { ...values, ...Object.fromEntries(texts.map(([name]) => [name, ""])) };
      }),
    ),
  ],
  "drops-the-offset": [
    "changed",
    withValues((value, { format }) => (format === "date-time" ? value.replace(/[+-]\d\d:\d\d$/, "Z") : value)),
  ],
  "miscounts-the-days": [
    "changed",
    when(
      (seen) => lastRequest(seen).includes("today"),
      withValues((value, inner) => (isMoment(inner) ? later(value, 86_400_000) : value)),
    ),
  ],
  "rounds-a-long-id": ["changed", rewriting(/^\d{19}$/, (digits) => `${Number(digits)}`)],
  "changes-a-character-of-a-uuid": [
    "changed",
    rewriting(/(?<=^[\da-f]{8}-)[\da-f]/, (digit) => (digit === "0" ? "1" : "0")),
  ],
  "keeps-the-value-that-was-corrected": [
    "changed",
    withArguments((values, seen) => {
      const first = /should be \S+, not (\S+)\. /.exec(lastRequest(seen))?.[1];
      return first && / ID should/.test(lastRequest(seen)) && !/ticket ID/.test(lastRequest(seen))
        ? { ...values, [seen.idName]: first.replaceAll('"', "") }
        : values;
    }),
  ],
  "repeats-a-call-that-was-answered": [
    "duplicate",
    (seen) =>
      seen.testCase.steps.length > 1 && seen.turn === 1 ? call(seen.testCase.tool, seen.testCase.asked) : plain(seen),
  ],
  "sums-up-at-too-great-a-length": [
    "length",
    when(
      (seen) => lastRequest(seen).includes("main points"),
      withValues((value, { maxLength }) => (maxLength ? value.padEnd(maxLength + 9, " and so on") : value)),
    ),
  ],
};
