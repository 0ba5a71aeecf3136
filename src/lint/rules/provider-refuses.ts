import { sitesOf } from "../../schema/sites.js";
import type { Rule } from "../rule.js";

export const providerRefuses: Rule = {
  id: "provider-refuses",
  summary: "A provider refuses the tool as it is written.",
  severity: "warning",
  explains: [],
  check(tool, { tools, providers }) {
    const by = providers.filter(
      (provider) => provider === "openai" || provider === "azure" || provider === "anthropic",
    );
    if (by.length === 0) return [];
    const openai = by.filter((provider) => provider !== "anthropic").join(" and ");
    const { anyOf, oneOf, allOf } = tool.parameters;
    const lists = sitesOf(tool.schema).filter(({ shape }) => shape.type?.includes("array") && !shape.items);
    const remarks = [
      !/^[\w-]{1,64}$/.test(tool.name) && {
        reason: `Refused by ${by.join(", ")}: a name with other than letters, digits, _ and -, or over 64 of them.`,
        change: "Rename the tool.",
      },
      Boolean(anyOf ?? oneOf ?? allOf) && {
        reason: `Refused by ${by.join(", ")}: anyOf, oneOf or allOf at the top of a schema.`,
        change: "Make it one object, or a tool for each branch.",
      },
      openai !== "" &&
        tools.indexOf(tool) === 128 && {
          reason: `Refused by ${openai}: more than 128 tools in a request.`,
          change: "Send fewer tools.",
        },
      ...lists.map(
        (site) =>
          openai !== "" && { site, reason: `Refused by ${openai}: an array without "items".`, change: 'Add "items".' },
      ),
    ];
    return remarks.filter((remark) => remark !== false);
  },
};
