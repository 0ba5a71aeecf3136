import { groupBy, type NonEmpty } from "../../core/base/group-by.js";
import { counted, oneLine } from "../../core/base/text.js";
import type { SuspectGroup } from "../../core/domain/results/findings.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { paragraph, section, type Block } from "../blocks.js";
import { command, type Commands } from "../command.js";
import { placeOf } from "../text.js";

function cardOf(groups: NonEmpty<SuspectGroup>, commands: Commands, width: number): Block {
  const [{ example, settle, ...first }] = groups;
  const count = groups.reduce((sum, group) => sum + group.count, 0);
  const others = groups.length > 1 ? `, and ${groups.length - 1} more` : "";
  return {
    type: "card",
    title: `${placeOf(first)}: ${first.kind}?${others}`,
    aside: counted(count, "trial"),
    tone: "doubt",
    fields: [
      ["seen", { text: oneLine(example.message, width), toCopy: command(`show ${example.trial}`, commands) }],
      ["settle", { text: settle.text, toCopy: settle.paste }],
    ],
  };
}

/** What may be faults, by the line of the world that would tell. */
export function suspectSection({ suspects }: Summary, commands: Commands, most = Infinity, width = 400): Block[] {
  const byFact = groupBy(suspects, ({ unknown }) => unknown);
  const rest =
    byFact.length > most
      ? [
          paragraph(
            `${most > 0 ? `And ${byFact.length - most} more` : counted(byFact.length, "suspect")}. --verbose shows them all.`,
            "quiet",
          ),
        ]
      : [];
  return section("Suspects, which rest on something that miscall does not know", [
    ...byFact.slice(0, most).map((own) => cardOf(own, commands, width)),
    ...rest,
  ]);
}
