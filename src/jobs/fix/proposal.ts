import { isObject, type JsonObject } from "../../core/base/json.js";
import { valueAt, withValueAt } from "../../core/base/pointer.js";
import { definitionOf } from "../../core/domain/tool.js";
import { sitesOf, type Site } from "../../core/schema/sites.js";
import { readTool, type Tool } from "../../core/schema/tools.js";

/** All that a model is shown besides the case. */
export interface Proposal {
  tools: Tool[];
  system?: string;
}

export interface Edit {
  id: string;
  /** What it does, for the report. */
  title: string;
  /** It refuses calls that were valid before. */
  tightens?: boolean;
  apply(proposal: Proposal): Proposal;
}

export function editTools(change: (tool: Tool) => Partial<Tool> | undefined): Edit["apply"] {
  return (proposal) => ({
    ...proposal,
    tools: proposal.tools.map((tool) => ({
      ...tool,
      ...readTool({ ...definitionOf(tool), ...change(tool) }),
    })),
  });
}

/** Changes the schema as it is written, at each site where `change` gives keywords to set. Each place changes once. */
export function editSites(
  change: (site: Site, written: JsonObject, tool: Tool) => JsonObject | undefined,
): Edit["apply"] {
  return editTools((tool) => {
    const done = new Set<string>();
    let { parameters } = tool;
    for (const site of sitesOf(tool.schema)) {
      const { at } = site.shape;
      const written = valueAt(parameters, at);
      const keywords = isObject(written) && !done.has(at) ? change(site, written, tool) : undefined;
      if (!keywords) continue;
      done.add(at);
      parameters = withValueAt(parameters, at, { ...(written as JsonObject), ...keywords });
    }
    return { parameters };
  });
}

export function withSentence(text: string | undefined, sentence: string): string {
  const before = text?.trim() ?? "";
  return before ? `${before}${/[.!?]$/.test(before) ? "" : "."} ${sentence}` : sentence;
}

export function isSame(a: Proposal, b: Proposal): boolean {
  const text = ({ tools, system }: Proposal): string => JSON.stringify([tools.map(definitionOf), system]);
  return text(a) === text(b);
}
