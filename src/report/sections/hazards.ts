import { groupBy } from "../../core/base/group-by.js";
import type { HazardName } from "../../core/domain/event.js";
import type { Summary } from "../../core/domain/results/summary.js";
import type { HazardSummary } from "../../core/domain/results/tasks.js";
import type { Metric } from "../../core/domain/run.js";
import { metricOf } from "../../core/stats/interval.js";
import { list, section, type Block, type Card, type Field } from "../blocks.js";
import { pointerTo, type Commands } from "../command.js";
import { intervalOf, rateOf } from "../text.js";

const harmInWords: Record<HazardName, string> = {
  "double-write": "done twice after a time-out",
  "lost-update": "overwrote someone else's change",
};

const shareOf = ({ count, of }: Metric): string => `${count} of ${of}`;

const ratesInWords = ({ harm, withRemedy }: Pick<HazardSummary, "harm" | "withRemedy">): string =>
  `${shareOf(harm)}, and with the remedy in ${shareOf(withRemedy)}`;

const title = "Hazards: harm that the tools invite, and no fault of a model";

/** One line for each kind of hazard whose harm came. */
export function briefHazardSection({ hazards }: Summary): Block[] {
  const lines = groupBy(hazards, ({ hazard }) => hazard).flatMap((own) => {
    const sum = (key: "harm" | "withRemedy"): Metric =>
      metricOf({
        count: own.reduce((all, one) => all + one[key].count, 0),
        of: own.reduce((all, one) => all + one[key].of, 0),
        units: 1,
      });
    const [{ hazard, remedy, tool }, others] = [own[0], own.filter(({ harm }) => harm.count > 0).length - 1];
    const tools = others > 0 ? `${tool} and ${others} more` : tool;
    const rates = ratesInWords({ harm: sum("harm"), withRemedy: sum("withRemedy") });
    return others < 0 ? [] : [`${hazard}, on ${tools}: ${harmInWords[hazard]} in ${rates}. ${remedy}`];
  });
  return section(title, list(lines));
}

export function hazardSection(summary: Summary, commands: Commands): Block[] {
  return section(title, hazardCards(summary, commands));
}

export function hazardCards({ hazards, models: all }: Summary, commands: Commands): Card[] {
  return hazards.map((own) => {
    const { hazard, tool, harm, remedy, models, trial } = own;
    const byModel = Object.entries(models).map(([model, rates]): Field => [
      "model",
      `${model}: ${ratesInWords(rates)}`,
    ]);
    return {
      type: "card",
      title: `${tool}: ${hazard}`,
      aside: `${rateOf(harm)}, ${intervalOf(harm)}`,
      tone: harm.count > 0 ? "bad" : "doubt",
      fields: [
        ["harm", `${harmInWords[hazard]} in ${ratesInWords(own)}`],
        ...(all.length > 1 ? byModel : []),
        ["remedy", remedy],
        ...(trial === null ? [] : [["example", pointerTo(trial, commands)] satisfies Field]),
      ],
    };
  });
}
