import type { JsonObject } from "../../core/base/json.js";
import { withoutBreakpoints } from "./cache-marks.js";
import type { Deliver } from "./delivery.js";
import { withReasoningFilledIn } from "./protocols/chat/reasoning.js";

/** A change that a server asks for when it refuses a request. None changes what the model is asked. */
interface Adaptation {
  askedBy: RegExp;
  apply(body: JsonObject): JsonObject;
}

const adaptations: Adaptation[] = [
  { askedBy: /reasoning[_ ]content.{0,40}(is missing|must be passed back)/i, apply: withReasoningFilledIn },
  { askedBy: /prompt_cache_(breakpoint|options|key)/, apply: withoutBreakpoints },
];

/** Behind a gateway's alias, only a refusal shows what a model needs. It then holds for every later request. */
export function adapting(deliver: Deliver): Deliver {
  let learned: Adaptation[] = [];
  return async (body, labels) => {
    for (;;) {
      const applied = learned;
      const answer = await deliver(
        applied.reduce((changed, { apply }) => apply(changed), body),
        labels,
      );
      if (answer?.reply.severity !== "request") return answer;
      const asked = adaptations.find((own) => !applied.includes(own) && own.askedBy.test(answer.reply.text));
      if (!asked) return answer;
      if (!learned.includes(asked)) learned = [...learned, asked];
    }
  };
}
