import { keysOf } from "../../base/pointer.js";
import { sitesOf } from "../../schema/sites.js";
import type { LintRule } from "../rule.js";

const most = 3;

export const deepNesting: LintRule = {
  id: "deep-nesting",
  summary: "Arguments are nested deeply.",
  severity: "warning",
  explains: ["type", "required", "malformed"],
  check(tool) {
    const depthOf = (path: string): number => keysOf(path).filter((key) => !/^\d+$/.test(key)).length;
    const site = sitesOf(tool.schema).find(({ path }) => depthOf(path) > most);
    if (!site) return [];
    const reason = `It lies more than ${most} objects deep, where models misplace keys or send JSON as text.`;
    return [{ site, reason, change: "Flatten the arguments." }];
  },
};
