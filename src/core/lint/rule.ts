import { groupBy } from "../base/group-by.js";
import { anyIndex } from "../base/pointer.js";
import type { Severity } from "../domain/results/lint.js";
import { isProperty, sitesOf, type Site } from "../schema/sites.js";
import type { Tool } from "../schema/tools.js";
import type { Link } from "../world/draft/links/links.js";
import type { Provider } from "./providers/providers.js";

/** A path in the arguments, and the schema that a finding points at. */
export type Place = Pick<Site, "path" | "schema">;

export interface Remark {
  /** The whole tool, where there is none. */
  site?: Place;
  /** What is wrong, and why it matters. */
  reason: string;
  /** What to do about it. */
  change: string;
  /** Where this one is graver than the rule's findings usually are. */
  severity?: Severity;
}

export interface Context {
  tools: Tool[];
  linksOf(tool: Tool): Link[];
  providers: Provider[];
  /** The user chose them, so their tools do go there. */
  areProvidersNamed: boolean;
}

/** Its ID names its file, its test and its row in docs/lint.md. */
export interface LintRule {
  id: string;
  summary: string;
  /** `off` for a rule that is right less than nine times in ten. */
  severity: Severity | "off";
  /** The kinds of violation and slip that its findings can explain. */
  explains: string[];
  check(tool: Tool, context: Context): Remark[];
}

type SiteCheck = (site: Site, tool: Tool, context: Context) => Omit<Remark, "site"> | false | undefined;

/** A check of each place in the arguments. It reports a path once, however many shapes that has. */
export function atSites(check: SiteCheck): LintRule["check"] {
  return (tool, context) => {
    const remarks = new Map<string, Remark>();
    for (const site of sitesOf(tool.schema)) {
      const path = anyIndex(site.path);
      if (remarks.has(path)) continue;
      const remark = check(site, tool, context);
      if (remark) remarks.set(path, { ...remark, site });
    }
    return [...remarks.values()];
  };
}

export function atProperties(check: SiteCheck): LintRule["check"] {
  return atSites((site, tool, context) => isProperty(site) && check(site, tool, context));
}

/** Whether it stands directly in the arguments, and in no object or list within them. */
export function isTopLevel(site: Site): boolean {
  return site.holder?.site.path === "";
}

/** The tool's own parameters, once each. */
export function parametersOf(tool: Tool): Site[] {
  const top = sitesOf(tool.schema).filter((site) => isTopLevel(site) && isProperty(site));
  return groupBy(top, ({ name }) => name).map(([first]) => first);
}
