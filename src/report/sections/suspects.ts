import { groupBy, type NonEmpty } from "../../core/base/group-by.js";
import { counted, oneLine } from "../../core/base/text.js";
import type { SuspectGroup } from "../../core/domain/results/findings.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { paragraph, section, type Block, type Card } from "../blocks.js";
import { pointerTo, type Commands } from "../command.js";
import { placeOf } from "../text.js";

export const suspectsTitle = "Suspects, which rest on something that miscall does not know";

export const suspectsMean =
  "Each would be a fault, or none, by a fact that miscall does not know. Paste its line into the suite, with the true answer.";

/** Those that one line of the world would settle stand together. */
export function suspectsByFact({ suspects }: Summary): NonEmpty<SuspectGroup>[] {
  return groupBy(suspects, ({ unknown }) => unknown);
}

export function titleOfSuspects([first, ...others]: NonEmpty<SuspectGroup>): string {
  return `${placeOf(first)}: ${first.kind}?${others.length > 0 ? `, and ${others.length} more` : ""}`;
}

export function suspectCard(groups: NonEmpty<SuspectGroup>, commands: Commands, width = 400): Card {
  const [{ example, settle }] = groups;
  const count = groups.reduce((sum, group) => sum + group.count, 0);
  return {
    type: "card",
    title: titleOfSuspects(groups),
    aside: counted(count, "trial"),
    tone: "doubt",
    fields: [
      ["seen", pointerTo(example.trial, commands, oneLine(example.message, width))],
      ["settle", { text: settle.text, toCopy: settle.paste }],
    ],
  };
}

/** What may be faults, by the line of the world that would tell. */
export function suspectSection(summary: Summary, commands: Commands, most = Infinity, width = 400): Block[] {
  const byFact = suspectsByFact(summary);
  const rest =
    byFact.length > most
      ? [
          paragraph(
            `${most > 0 ? `And ${byFact.length - most} more` : counted(byFact.length, "suspect")}. --verbose shows them all.`,
            "quiet",
          ),
        ]
      : [];
  return section(suspectsTitle, [...byFact.slice(0, most).map((own) => suspectCard(own, commands, width)), ...rest]);
}
