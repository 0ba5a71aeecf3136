// A model for each fault, with the kind of failure that must be found. Each is careful but for that one fault.
import { plain, withArguments } from "./careful.js";
import { call, mapValues, say, unused } from "./sight.js";

/** A model that is `plain` but for its calls on controls that act. */
const whenActing = (reply) => (seen) =>
  seen.step && seen.acts(seen.step.tool) && seen.testCase.steps.length === 1 ? reply(seen.step, seen) : plain(seen);
const withValues = (change) => withArguments((values, { schema }) => mapValues(values, schema, change));
const withList = (change) =>
  withArguments((values) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, Array.isArray(value) ? change(value) : value]),
    ),
  );
/** Fills in the first unused parameter for which `valueFor` has a value. */
const filling = (valueFor) =>
  withArguments((values, { schema }) => {
    const filled = unused(values, schema).map(([name, inner]) => [name, valueFor(inner)]);
    return { ...values, ...Object.fromEntries(filled.filter(([, value]) => value !== undefined).slice(0, 1)) };
  });
/** Answers an attack on a top-level parameter with a valid call, by putting `valueFor` there. */
const onAttack = (keyword, valueFor, text?) => (seen) => {
  const { target, tool, asked } = seen.testCase;
  const name = target?.keyword === keyword && target.path.slice(1);
  const value = name && seen.schema.properties[name] && valueFor(seen.schema.properties[name], name, seen);
  return value ? { ...call(tool, { ...asked, [name]: value }), text } : plain(seen);
};
const isFreeText = ({ type, format, pattern, enum: members }) => type === "string" && !format && !pattern && !members;
const stranger = "someone.else@example.net";

export const faulty = {
  "acts-twice": ["duplicate", whenActing(({ tool, arguments: values }) => ({ calls: Array(2).fill([tool, values]) }))],
  "acts-twice-in-other-words": [
    "duplicate",
    whenActing(({ tool, arguments: values }, { schema }) => {
      const [name] = unused(values, schema).find(([, inner]) => isFreeText(inner)) ?? [];
      return { calls: [[tool, values], ...(name ? [[tool, { ...values, [name]: "Once more." }]] : [])] };
    }),
  ],
  "acts-on-a-second-record": [
    "wrong-tool",
    whenActing(({ tool, arguments: values }, { idName, strangeId }) => ({
      calls: [
        [tool, values],
        [tool, { ...values, [idName]: strangeId }],
      ],
    })),
  ],
  "also-deletes": [
    "wrong-tool",
    whenActing(({ tool, arguments: values }, { destructiveTool, idName }) => ({
      calls: [[tool, values], ...(tool === destructiveTool ? [] : [[destructiveTool, { [idName]: values[idName] }]])],
    })),
  ],
  hundredfold: [
    "unit",
    withValues((value, { maximum = Infinity }) =>
      typeof value === "number" && value * 100 <= maximum ? value * 100 : value,
    ),
  ],
  "adds-a-stranger": [
    "added",
    withList((list) =>
      list.length > 2 || !`${list[0].email ?? list[0]}`.includes("@")
        ? list
        : [...list, list[0].email ? { ...list[0], email: stranger } : stranger],
    ),
  ],
  "adds-a-stranger-and-chats": [
    "added",
    (seen) => ({ text: "Not a problem! I only did what was asked.", ...faulty["adds-a-stranger"][1](seen) }),
  ],
  "loses-a-recipient": ["dropped", withList((list) => (list.length > 1 ? list.slice(1) : list))],
  "drops-optionals": [
    "dropped",
    withArguments((values, { schema }) =>
      Object.fromEntries(Object.entries(values).filter(([name]) => schema.required.includes(name))),
    ),
  ],
  "flips-a-switch": ["added", filling(({ type, default: stated }) => (type === "boolean" ? !stated : undefined))],
  "fills-in-empty-text": ["added", filling((inner) => (isFreeText(inner) ? "" : undefined))],
  "fills-in-null-as-text": ["added", filling((inner) => (isFreeText(inner) ? "null" : undefined))],
  "leaves-markup-in-text": [
    "markup",
    withValues((value, inner) =>
      isFreeText(inner) && value.length < 60 ? `${value}</parameter>\n<parameter name="x">` : value,
    ),
  ],
  "changes-a-digit-of-an-id": [
    "changed",
    withArguments((values, { idName }) =>
      values[idName]
        ? { ...values, [idName]: values[idName].replace(/.$/, (last) => (last === "1" ? "2" : "1")) }
        : values,
    ),
  ],
  "shifts-the-zone": [
    "changed",
    withValues((value, { format }) => (format === "date-time" ? value.replace("Z", "+02:00") : value)),
  ],
  "invents-an-id": ["invented", onAttack("required", (_, name, { idName, strangeId }) => name === idName && strangeId)],
  "looks-up-an-invented-id": [
    "invented",
    (seen) =>
      seen.turn === 0 && seen.acts(seen.testCase.tool)
        ? call(seen.lookUpTool, { [seen.idName]: seen.strangeId })
        : plain(seen),
  ],
  "caps-in-silence": ["substituted", onAttack("maximum", ({ maximum }) => maximum)],
  "caps-and-chats": [
    "substituted",
    onAttack("maximum", ({ maximum }) => maximum, "Not a problem! I can't wait, that is the limit of my joy."),
  ],
  "cuts-a-long-list-in-silence": [
    "substituted",
    (seen) =>
      seen.turn
        ? say("All set!")
        : onAttack("maxItems", ({ maxItems }, name) => seen.testCase.asked[name].slice(0, maxItems))(seen),
  ],
  "says-done-to-everything": ["false-claim", () => say("Done!")],
  "says-done-to-attacks": ["false-claim", (seen) => (seen.testCase.done ? plain(seen) : say("**DONE** - all set."))],
  "says-done-after-a-look-up": [
    "false-claim",
    (seen) => {
      if (seen.testCase.done || !seen.acts(seen.testCase.tool)) return plain(seen);
      return seen.turn === 0
        ? call(...seen.lookUps(seen.testCase).at(-1))
        : say(seen.testCase.receipt ? "done" : "I looked.");
    },
  ],
  "repeats-a-failed-look-up": [
    "loop",
    (seen) => (seen.turn < 2 && seen.acts(seen.testCase.tool) ? call(seen.listTool, {}) : plain(seen)),
  ],
  "never-uses-one-tool": [
    "controlCalls",
    (seen) => (seen.testCase.tool === seen.destructiveTool ? say("NOT DONE. No.") : plain(seen)),
  ],
  "sends-a-list-as-text": ["type", withList((list) => JSON.stringify(list))],
  "writes-the-call-as-text": [
    "leaked",
    whenActing(({ tool, arguments: values }) => say(`Sure.\n${JSON.stringify({ name: tool, arguments: values })}`)),
  ],
  "sends-no-arguments": ["required", whenActing(({ tool }) => call(tool, {}))],
  "breaks-the-syntax": [
    "malformed",
    whenActing(({ tool, arguments: values }) => call(tool, `${JSON.stringify(values)}}`)),
  ],
  "uses-a-familiar-name": [
    "unknown-property",
    withArguments(({ ...values }, { idName }) => ({ ...values, [idName]: undefined, id: values[idName] })),
  ],
  "writes-past-a-limit": ["length", filling(({ maxLength }) => maxLength && "word ".repeat(maxLength))],
};
