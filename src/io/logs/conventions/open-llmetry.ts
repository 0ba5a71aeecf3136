import { unflattened } from "../values.js";
import type { Convention } from "./convention.js";

export const openLlmetry: Convention = {
  request: (attributes) => ({
    input: unflattened(attributes, "gen_ai.prompt"),
    output: unflattened(attributes, "gen_ai.completion"),
    tools: unflattened(attributes, "llm.request.functions"),
  }),
};
