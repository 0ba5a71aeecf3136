import { listIn, unpacked } from "../values.js";
import type { Convention } from "./convention.js";

export const genAi: Convention = {
  request: (attributes) => ({
    input: attributes["gen_ai.input.messages"],
    output: attributes["gen_ai.output.messages"],
    system: unpacked(attributes["gen_ai.system_instructions"]),
    tools: listIn(attributes["gen_ai.tool.definitions"]),
    model: attributes["gen_ai.response.model"] ?? attributes["gen_ai.request.model"],
  }),
  execution: (attributes) =>
    attributes["gen_ai.operation.name"] === "execute_tool"
      ? {
          id: attributes["gen_ai.tool.call.id"],
          name: attributes["gen_ai.tool.name"],
          arguments: attributes["gen_ai.tool.call.arguments"] ?? attributes["gcp.vertex.agent.tool_call_args"],
          result: attributes["gen_ai.tool.call.result"] ?? attributes["gcp.vertex.agent.tool_response"],
        }
      : undefined,
};
