import type { Json, JsonObject } from "../../../core/base/json.js";
import { valueAt } from "../../../core/base/pointer.js";
import { objectOr } from "../../endpoint/protocols/loose.js";
import { listOfMessagesIn, toolsIn } from "../exchange.js";
import { objectIn, unflattened, unpacked } from "../values.js";
import type { Convention } from "./convention.js";

/** The body as it went over the wire has all, where the flat attributes may have been cut to a limit. */
function rawBody(attributes: JsonObject, side: "input" | "output"): Json | undefined {
  const body = unpacked(attributes[`${side}.value`]);
  const { choices, object, stop_reason: reason } = objectOr(body);
  const isWhole = side === "input" ? listOfMessagesIn(objectOr(body)) : (choices ?? reason ?? object === "response");
  return isWhole ? body : undefined;
}

export const openInference: Convention = {
  request(attributes) {
    if (attributes["openinference.span.kind"] !== "LLM") return {};
    return {
      input: rawBody(attributes, "input") ?? unflattened(attributes, "llm.input_messages"),
      output: rawBody(attributes, "output") ?? unflattened(attributes, "llm.output_messages"),
      tools:
        unflattened(attributes, "llm.tools")?.map((entry) => valueAt(entry, "/tool/json_schema") ?? null) ??
        toolsIn(objectIn(attributes["llm.invocation_parameters"])),
      model: attributes["llm.model_name"],
    };
  },
  execution: (attributes) =>
    attributes["openinference.span.kind"] === "TOOL"
      ? {
          id: attributes["tool.id"],
          name: attributes["tool.name"],
          arguments: attributes["input.value"],
          result: attributes["output.value"],
        }
      : undefined,
};
