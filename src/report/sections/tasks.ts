import { counted } from "../../core/base/text.js";
import type { FailedTasks } from "../../core/domain/results/findings.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { paragraph, section, type Block } from "../blocks.js";
import { pointerTo, type Commands } from "../command.js";
import { withCounts } from "../text.js";
import { faultFields } from "./run-findings.js";
import { fieldsOfTurn } from "./trial.js";

const mostGroups = 12;

function cardOf({ strategy, cause, wrong, count, models, example }: FailedTasks, commands: Commands): Block {
  const conversation = example.turns.flatMap((turn): [string, string][] =>
    turn.isCorrection ? [["then", "told what was wrong"], ...fieldsOfTurn(turn)] : fieldsOfTurn(turn),
  );

  return {
    type: "card",
    title: `${strategy}: ${cause}${wrong ? ` (${wrong})` : ""}`,
    aside: counted(count, "trial"),
    tone: "bad",
    fields: [
      ["prompt", example.prompt],
      ...conversation,
      ...faultFields(example.message),
      ["models", withCounts(Object.entries(models))],
      ["example", pointerTo(example.trial, commands)],
    ],
  };
}

/** Each way in which a kind of task went wrong, as one whole conversation. */
export function failedTaskSection({ failedTasks }: Summary, commands: Commands): Block[] {
  const rest = failedTasks.length - mostGroups;
  const more = rest > 0 ? [paragraph(`And ${rest} more. The JSON and HTML reports have them all.`, "quiet")] : [];
  return section("Failed tasks", [
    ...failedTasks.slice(0, mostGroups).map((group) => cardOf(group, commands)),
    ...more,
  ]);
}
