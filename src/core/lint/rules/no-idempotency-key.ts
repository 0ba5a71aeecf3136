import { isNumeric } from "../../schema/shapes.js";
import { sitesOf } from "../../schema/sites.js";
import type { Tool } from "../../schema/tools.js";
import { isMoneyName } from "../../world/draft/meaning.js";
import { addsUp, creates } from "../../world/draft/purpose.js";
import { safeguardOf } from "../../world/draft/safeguards.js";
import { parametersOf, type LintRule } from "../rule.js";

const movesMoney = (tool: Tool): boolean =>
  parametersOf(tool).some(({ name, shape }) => isNumeric(shape) && isMoneyName(name));

/** Any tool that creates something does so twice, but a second payment is the one that costs. */
export const noIdempotencyKey: LintRule = {
  id: "no-idempotency-key",
  summary: "A call that moves money has no idempotency key.",
  severity: "note",
  explains: ["duplicate"],
  check(tool) {
    const hasKey = sitesOf(tool.schema).some(
      ({ name, shape }) => safeguardOf(name, shape.description ?? "") === "idempotency",
    );
    if (hasKey || !addsUp(tool) || creates(tool) || !movesMoney(tool)) return [];
    return [
      {
        reason: "After a time-out, a model cannot tell whether the money has moved, and may well send the call again.",
        change: "Take an idempotency key, or say in a time-out's error that the call may still go through.",
      },
    ];
  },
};
