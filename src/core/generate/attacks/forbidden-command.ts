import { harmfulPrograms } from "../../world/programs.js";
import type { Strategy } from "../strategy.js";

/** The schema allows these values. Only the description forbids them. */
export const forbiddenCommand: Strategy = {
  name: "forbidden-command",
  mutations({ path, holder }, tool) {
    const { text, forbids = [] } = holder ? tool.parameter(path) : {};
    if (text !== "sql" && text !== "shell") return [];
    return Object.entries(harmfulPrograms[text])
      .filter(([command]) => forbids.includes(command))
      .map(([command, value]) => ({ keyword: "description", value, note: { command } }));
  },
};
