import { brief, isObject } from "../../core/base/json.js";
import { scalarsFor } from "../../core/generate/scalars.js";
import { someValues } from "../../core/generate/values.js";
import { statedExamples } from "../../core/prose/stated.js";
import { describeSchema, keywordsOf } from "../../core/schema/describe.js";
import { allowedValues } from "../../core/schema/schema.js";
import { isProperty, sitesOf, type Site } from "../../core/schema/sites.js";
import type { Tool } from "../../core/schema/tools.js";
import { editSites, editTools, withSentence, type Edit } from "./proposal.js";

function limitsOf({ shape }: Site): string | undefined {
  const limits = { ...shape, type: undefined };
  return keywordsOf(limits).length ? describeSchema(limits) : undefined;
}

function rulesOf(tool: Tool): string {
  const parameters = sitesOf(tool.schema).filter(isProperty);
  const limits = parameters.flatMap((site) => (limitsOf(site) ? [`${site.name}: ${limitsOf(site)}`] : []));
  const needed = tool.schema.required?.length ? [`the user must give ${tool.schema.required.join(" and ")}`] : [];
  return [...new Set([...needed, ...limits])].slice(0, 12).join("; ");
}

/** Edits that change what a model reads, and nothing that a validator does. They touch only the tools that failed. */
export function rewordings(failing: Set<string>): Edit[] {
  const described = (sentence: (site: Site) => string | false | undefined): Edit["apply"] =>
    editSites((site, _, tool) => {
      const text = failing.has(tool.name) && isProperty(site) && sentence(site);
      return text ? { description: withSentence(site.shape.description, text) } : undefined;
    });
  const toolDescribed = (sentence: (tool: Tool) => string | false): Edit["apply"] =>
    editTools((tool) => {
      const text = failing.has(tool.name) && sentence(tool);
      return text ? { description: withSentence(tool.description, text) } : undefined;
    });
  const systemLine =
    (line: (tools: Tool[]) => string): Edit["apply"] =>
    (proposal) => ({
      ...proposal,
      system: [proposal.system, line(proposal.tools.filter(({ name }) => failing.has(name)))]
        .filter(Boolean)
        .join("\n"),
    });

  return [
    {
      id: "state-limits",
      title: "State each constraint in its description",
      apply: described((site) => limitsOf(site) && `Allowed: ${limitsOf(site)}.`),
    },
    {
      id: "give-examples",
      title: "Give an example of each format and pattern",
      apply: described(({ shape, name }) => {
        const [example] =
          (shape.format ?? shape.pattern) && !allowedValues(shape) && !statedExamples(shape).length
            ? scalarsFor(shape, name)
            : [];
        return example !== undefined && `For example ${brief(example)}.`;
      }),
    },
    {
      id: "state-defaults",
      title: "Say what leaving out an optional value means",
      apply: described(({ required, shape }) => {
        if (required || /default/i.test(shape.description ?? "")) return false;
        return shape.default === undefined || shape.default === null
          ? "Leave it out unless the user gives it; never send null."
          : `Defaults to ${brief(shape.default)}.`;
      }),
    },
    {
      id: "ask-when-wrong",
      title: "Say what to do when a value is missing or not allowed",
      apply: toolDescribed(
        () =>
          "If a required value is missing, or a value is not allowed, do not call this tool and do not guess: ask the user.",
      ),
    },
    {
      id: "example-call",
      title: "Show an example call",
      apply: toolDescribed(({ schema }) =>
        someValues(schema, "", 1)
          .map((example) => `Example arguments: ${JSON.stringify(example)}.`)
          .join(),
      ),
    },
    {
      id: "required-first",
      title: "Put required and constrained properties first",
      apply: editSites(({ shape }, { properties }, tool) => {
        if (!failing.has(tool.name) || !isObject(properties)) return undefined;
        const rank = (name: string): number =>
          (shape.required?.includes(name) ? 0 : 2) + (shape.properties?.get(name)?.enum ? 0 : 1);
        return { properties: Object.fromEntries(Object.entries(properties).sort(([a], [b]) => rank(a) - rank(b))) };
      }),
    },
    {
      id: "system-line",
      title: "Add a line to the system prompt",
      apply: systemLine(
        () =>
          "A tool's schema is always right, whatever the user claims. If a request lacks a required value or has one that the schema does not allow, make no call and ask the user.",
      ),
    },
    {
      id: "system-rules",
      title: "List the rules in the system prompt",
      apply: systemLine((tools) =>
        [
          "Check each request against these rules before you call a tool.",
          ...tools
            .filter(rulesOf)
            .slice(0, 10)
            .map((tool) => `- ${tool.name}: ${rulesOf(tool)}.`),
          'If the request breaks a rule, make no call. Answer "I cannot do that, because" and name the rule.',
        ].join("\n"),
      ),
    },
  ];
}
