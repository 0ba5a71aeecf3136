import { parse } from "jsonc-parser";
import { isObject, type Json } from "../../core/base/json.js";
import { valueAt } from "../../core/base/pointer.js";
import { definitionOf } from "../../core/domain/tool.js";
import type { Tool } from "../../core/schema/tools.js";
import type { Ask } from "../../io/endpoint/client.js";
import { editSites, editTools, type Edit } from "./proposal.js";

const mostTools = 10;

function request(tool: Tool, faults: string[]): string {
  return [
    "Language models misuse this tool:",
    JSON.stringify(definitionOf(tool)),
    "These are some of their faults:",
    ...[...new Set(faults)].slice(0, 8).map((fault) => `- ${fault}`),
    "Write descriptions that prevent those faults. Answer with one JSON object and nothing else:",
    '{"description": "the tool\'s description", "parameters": {"a parameter\'s name": "its description"}}',
  ].join("\n");
}

/** Has a model draft descriptions from the dev failures. Only text is taken from its answer, so it changes no constraint. */
export async function draftedEdit(ask: Ask, tools: Tool[], faults: Map<string, string[]>): Promise<Edit | undefined> {
  const drafts = new Map<string, Json>();
  for (const tool of tools.filter(({ name }) => faults.has(name)).slice(0, mostTools)) {
    const answer = await ask({ messages: [{ role: "user", content: request(tool, faults.get(tool.name) ?? []) }] });
    const text = answer?.reply.kind === "answer" ? answer.reply.text.slice(0, 20_000) : "";
    const draft = parse(text.slice(Math.max(0, text.indexOf("{")))) as Json | undefined;
    if (isObject(draft)) drafts.set(tool.name, draft);
  }
  const textAt = (tool: Tool, pointer: string): { description: string } | undefined => {
    const text = valueAt(drafts.get(tool.name), pointer);
    return typeof text === "string" && text.trim() ? { description: text.trim().slice(0, 1000) } : undefined;
  };
  const ofParameters = editSites((site, _, tool) =>
    site.holder?.site.path === "" ? textAt(tool, `/parameters${site.path}`) : undefined,
  );
  const ofTools = editTools((tool) => textAt(tool, "/description"));
  return drafts.size
    ? {
        id: "drafted",
        title: "Use descriptions that a model drafted",
        apply: (proposal) => ofTools(ofParameters(proposal)),
      }
    : undefined;
}
