import { requestsAt, topSites, type HardStrategy } from "./strategy.js";

/** Many optional parameters, of which none is asked for, or just one in an update. Some models fill the rest in. */
export const onlyRequired: HardStrategy = {
  name: "only-required",
  weight: 2,
  hardships: (tool) =>
    topSites(tool)
      .filter(({ shape }) => (shape.properties?.size ?? 0) - (shape.required?.length ?? 0) >= 2)
      .map((top) =>
        tool.facts.effect === "update"
          ? {
              trigger: "one-field",
              requests: requestsAt(top, tool, (asked) => ({ asked, remark: "Change nothing else." }), "one"),
            }
          : { trigger: "no-optionals", requests: requestsAt(top, tool, (asked) => ({ asked }), "none") },
      ),
};
