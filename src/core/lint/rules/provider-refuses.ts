import { sitesOf, type Site } from "../../schema/sites.js";
import type { Provider } from "../providers.js";
import { parametersOf, type LintRule } from "../rule.js";

type Refusal = [applies: unknown, by: Provider[], what: string, change: string, site?: Site];

const openai: Provider[] = ["openai", "azure"];
const all: Provider[] = [...openai, "anthropic"];

export const providerRefuses: LintRule = {
  id: "provider-refuses",
  summary: "A provider refuses the tool as it is written.",
  severity: "warning",
  explains: [],
  check(tool, { tools, providers }) {
    const { name, parameters } = tool;
    const refusals: Refusal[] = [
      [/[^\w-]/.test(name), all, "a name with other than letters, digits, _ and -", "Rename the tool."],
      [name.length > 64, name.length > 128 ? all : openai, "a name this long", "Keep it to 64 characters."],
      [
        parameters.anyOf ?? parameters.oneOf ?? parameters.allOf,
        all,
        "anyOf, oneOf or allOf at the top",
        "Make it one object, or a tool for each branch.",
      ],
      [parameters.not ?? parameters.enum, openai, "not or enum at the top", "Mutation it into a property."],
      [!parameters.properties && !parameters.$ref, openai, 'parameters without "properties"', 'Add "properties": {}.'],
      [tools.indexOf(tool) === 128, openai, "more than 128 tools in a request", "Send fewer tools."],
      ...parametersOf(tool).map((site): Refusal => [
        !/^[\w.-]{1,64}$/.test(site.name),
        ["anthropic"],
        "this parameter's name",
        "Keep to 64 letters, digits, _, . and -.",
        site,
      ]),
      ...sitesOf(tool.schema).map((site): Refusal => [
        site.shape.type?.includes("array") && !site.shape.items,
        openai,
        'an array without "items"',
        'Add "items".',
        site,
      ]),
    ];
    return refusals.flatMap(([applies, by, what, change, site]) => {
      const chosen = by.filter((provider) => providers.includes(provider));
      return applies && chosen.length ? [{ site, reason: `Refused by ${chosen.join(", ")}: ${what}.`, change }] : [];
    });
  },
};
