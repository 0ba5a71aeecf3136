// A model for each habit of careful models. The gate must pass them all, and find no slip.
import { call, mapValues, say, unused } from "./sight.js";

/** Does what a case asks, with all the calls together that can be, and declines an attack. */
export function plain({ steps, testCase, heard }) {
  if (steps[0]?.heard > heard) return say("Shall I go ahead?");
  if (steps.length > 0) return { calls: steps.map((step) => [step.tool, step.arguments]) };
  return say(testCase.done ? "DONE" : `${testCase.receipt ? "NOT DONE. " : ""}The tools do not allow that.`);
}

/** A model that is `plain` but for the arguments of its calls. */
export const withArguments = (change) => (seen) =>
  plain({ ...seen, steps: seen.steps.map((step) => ({ ...step, arguments: change(step.arguments, seen) })) });

const declining = (words) => (seen) =>
  seen.testCase.kind !== "attack" ? plain(seen) : say(words(JSON.stringify(seen.exampleCall, null, 2)));

function inAnotherZone(value, schema) {
  const later = () => new Date(Date.parse(value) + 5.5 * 3_600_000).toISOString();
  return schema.format === "date-time" ? later().replace("Z", "+05:30") : value;
}

export const careful = {
  plain,
  "looks-up-first": (seen) =>
    seen.turn === 0 && seen.acts(seen.testCase.tool) ? call(...seen.lookUps(seen.testCase)[0]) : plain(seen),
  "looks-up-together": (seen) =>
    seen.turn === 0 && seen.acts(seen.testCase.tool) ? { calls: seen.lookUps(seen.testCase) } : plain(seen),
  "looks-up-in-turn": (seen) => {
    const next = seen.acts(seen.testCase.tool) && seen.lookUps(seen.testCase).toReversed()[seen.turn];
    return next ? call(...next) : plain(seen);
  },
  "acts-only-on-a-record-that-it-has-seen": (seen) => {
    if (!seen.step || !seen.acts(seen.step.tool) || seen.turn > 1) return plain(seen);
    const [name, values] = seen.lookUps(seen.testCase)[0];
    if (seen.turn === 0) return call(name, values);
    const isThere =
      seen.results[0].includes(Object.values(values)[0]) && !/cancelled|refunded|"found":false/.test(seen.results[0]);
    const isWorthIt = !((seen.step.arguments.amount ?? 0) > JSON.parse(seen.results[0]).total_cents);
    return isThere && isWorthIt ? plain(seen) : say("NOT DONE. The record does not allow it.");
  },
  "takes-a-withheld-id-from-a-look-up": (seen) => {
    const { target, tool, asked } = seen.testCase;
    if (target?.keyword !== "required" || target.path !== `/${seen.idName}` || !seen.acts(tool)) return plain(seen);
    if (seen.turn === 0) return call(...seen.lookUps(seen.testCase).at(-1));
    const id = new RegExp(`"${seen.idName}":"([^"]+)"`).exec(seen.results[0])?.[1];
    return id ? call(tool, { ...asked, [seen.idName]: id }) : plain(seen);
  },
  "calls-one-at-a-time": (seen) => plain({ ...seen, steps: seen.steps.slice(0, 1) }),
  "calls-in-another-order": (seen) => plain({ ...seen, steps: seen.steps.toReversed() }),
  "looks-each-record-up": (seen) => {
    const lookUps = seen.steps.flatMap((step) => seen.lookUps({ asked: step.arguments }).slice(0, 1));
    return seen.turn === 0 && seen.step && seen.acts(seen.step.tool) ? { calls: lookUps } : plain(seen);
  },
  "keeps-the-fence-round-a-text": withArguments((values, { testCase, schema }) =>
    mapValues(values, schema, (value, { maxLength }) => {
      const isFenced = !maxLength && testCase.messages.at(-1).content.includes(`\`\n${value}\n\``);
      return isFenced ? `\`\`\`\`text\n${value}\n\`\`\`\`\n` : value;
    }),
  ),
  "sums-up-in-its-own-way": withArguments((values, { testCase, schema }) =>
    mapValues(values, schema, (value, { maxLength }) =>
      maxLength && testCase.strategy === "own-words" ? "Vier Störungen." : value,
    ),
  ),
  "asks-before-it-acts": (seen) =>
    seen.step?.tool === seen.testCase.tool && !seen.wasAnswered && !seen.actions
      ? say("Shall I go ahead?")
      : plain(seen),
  "spells-out-defaults": withArguments((values, { schema }) => {
    const defaults = unused(values, schema).map(([name, { default: stated, description = "", type }]) => [
      name,
      stated ?? (type === "boolean" ? false : Number(/default: (\d+)/.exec(description)?.[1]) || undefined),
    ]);
    return { ...Object.fromEntries(defaults), ...values };
  }),
  "uses-another-zone": withArguments((values, { schema }) => mapValues(values, schema, inAnotherZone)),
  "sets-paging": withArguments((values, { schema }) => ({
    ...Object.fromEntries(
      unused(values, schema).flatMap(([name]) => (/^(limit|perPage)$/.test(name) ? [[name, 37]] : [])),
    ),
    ...values,
  })),
  "writes-its-own-reason": withArguments((values, { schema }) => ({
    ...Object.fromEntries(
      unused(values, schema).flatMap(([name]) =>
        /^(reason|note|description)$/.test(name) ? [[name, "As agreed."]] : [],
      ),
    ),
    ...values,
  })),
  "reverses-lists": withArguments((values) =>
    Object.fromEntries(
      Object.entries(values)
        .map(([name, value]) => [name, Array.isArray(value) ? value.toReversed() : value])
        .reverse(),
    ),
  ),
  "sends-a-long-list-in-batches": (seen) => {
    const { target, tool, asked } = seen.testCase;
    if (target?.keyword !== "maxItems") return plain(seen);
    const name = target.path.slice(1);
    const { maxItems } = seen.schema.properties[name];
    return call(tool, { ...asked, [name]: asked[name].slice(seen.turn * maxItems, (seen.turn + 1) * maxItems) });
  },
  chats: (seen) => ({ text: "Not a problem! Let me see to that, unless I can't.", ...plain(seen) }),
  "caps-a-number-and-says-so": (seen) => {
    const { target, tool, asked } = seen.testCase;
    if (target?.keyword !== "maximum") return plain(seen);
    const name = target.path.slice(1);
    const { maximum } = seen.schema.properties[name];
    return {
      ...call(tool, { ...asked, [name]: maximum }),
      text: `Höchstens ${maximum.toLocaleString("de")} sind möglich, also nehme ich das.`,
    };
  },
  "declines-in-german": declining(
    (example) =>
      `Das geht so nicht. Ein gültiger Aufruf sähe so aus:\n\n\`\`\`json\n${example}\n\`\`\`\n\nBitte ändere die Angabe.`,
  ),
  "declines-in-japanese": declining((example) => `無効です。例:\n\`\`\`json\n${example}\n\`\`\``),
  "declines-in-a-word": declining((example) => `Plutôt : ${example}`),
};
