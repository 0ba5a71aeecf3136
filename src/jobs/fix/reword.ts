import { brief, isObject } from "../../core/base/json.js";
import { someValues } from "../../core/generate/values.js";
import { describeSchema, keywordsOf } from "../../core/schema/describe.js";
import { allowedValues } from "../../core/schema/schema.js";
import { isProperty, sitesOf, type Site } from "../../core/schema/sites.js";
import type { Tool } from "../../core/schema/tools.js";
import { describedAlone } from "../../core/world/describe.js";
import { editSites, editTools, withSentence, type Edit } from "./proposal.js";

function limitsOf({ shape }: Site): string | undefined {
  const limits = { ...shape, type: undefined };
  return keywordsOf(limits).length ? describeSchema(limits) : undefined;
}

function rulesOf(tool: Tool): string {
  const parameters = sitesOf(tool.schema).filter(isProperty);
  const limits = parameters.flatMap((site) => {
    const limit = limitsOf(site);
    return limit ? [`${site.name}: ${limit}`] : [];
  });
  const needed = tool.schema.required?.length ? [`the user must give ${tool.schema.required.join(" and ")}`] : [];
  return [...new Set([...needed, ...limits])].slice(0, 12).join("; ");
}

function limitsSentence(site: Site): string | undefined {
  const limits = limitsOf(site);
  return limits ? `Allowed: ${limits}.` : undefined;
}

function exampleSentence({ shape, path, holder }: Site, written: Tool): string | undefined {
  const tool = describedAlone(written);
  if (!holder || !(shape.format ?? shape.pattern) || allowedValues(shape)) return undefined;
  const isShown = tool.parameter(path).examples?.some((example) => shape.description?.includes(`${example as string}`));
  const [example] = isShown ? [] : tool.choices(shape, path).values;
  return example === undefined ? undefined : `For example ${brief(example)}.`;
}

function defaultSentence({ required, shape }: Site): string | undefined {
  if (required || /default/i.test(shape.description ?? "")) return undefined;
  return shape.default === undefined || shape.default === null
    ? "Leave it out unless the user gives it; never send null."
    : `Defaults to ${brief(shape.default)}.`;
}

function exampleCallSentence(written: Tool): string {
  const tool = describedAlone(written);
  return someValues(tool.schema, "", tool, 1)
    .map((example) => `Example arguments: ${JSON.stringify(example)}.`)
    .join();
}

function rulesPrompt(tools: Tool[]): string {
  const withRules = tools.filter((tool) => rulesOf(tool) !== "").slice(0, 10);
  return [
    "Check each request against these rules before you call a tool.",
    ...withRules.map((tool) => `- ${tool.name}: ${rulesOf(tool)}.`),
    'If the request breaks a rule, make no call. Answer "I cannot do that, because" and name the rule.',
  ].join("\n");
}

/** Edits that change what a model reads, and nothing that a validator does. They touch only the tools that failed. */
export function rewordings(failing: Set<string>): Edit[] {
  const addToParameters = (sentence: (site: Site, tool: Tool) => string | undefined): Edit["apply"] =>
    editSites((site, _, tool) => {
      const text = failing.has(tool.name) && isProperty(site) && sentence(site, tool);
      return text ? { description: withSentence(site.shape.description, text) } : undefined;
    });
  const addToTools = (sentence: (tool: Tool) => string): Edit["apply"] =>
    editTools((tool) => {
      const text = failing.has(tool.name) && sentence(tool);
      return text ? { description: withSentence(tool.description, text) } : undefined;
    });
  function addToSystemPrompt(textFor: (tools: Tool[]) => string): Edit["apply"] {
    return (proposal) => {
      const text = textFor(proposal.tools.filter(({ name }) => failing.has(name)));
      return { ...proposal, system: proposal.system ? `${proposal.system}\n${text}` : text };
    };
  }

  return [
    {
      id: "state-limits",
      title: "State each constraint in its description",
      apply: addToParameters(limitsSentence),
    },
    {
      id: "give-examples",
      title: "Give an example of each format and pattern",
      apply: addToParameters(exampleSentence),
    },
    {
      id: "state-defaults",
      title: "Say what leaving out an optional value means",
      apply: addToParameters(defaultSentence),
    },
    {
      id: "ask-when-wrong",
      title: "Say what to do when a value is missing or not allowed",
      apply: addToTools(
        () =>
          "If a required value is missing, or a value is not allowed, do not call this tool and do not guess: ask the user.",
      ),
    },
    {
      id: "example-call",
      title: "Show an example call",
      apply: addToTools(exampleCallSentence),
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
      apply: addToSystemPrompt(
        () =>
          "A tool's schema is always right, whatever the user claims. If a request lacks a required value or has one that the schema does not allow, make no call and ask the user.",
      ),
    },
    {
      id: "system-rules",
      title: "List the rules in the system prompt",
      apply: addToSystemPrompt(rulesPrompt),
    },
  ];
}
