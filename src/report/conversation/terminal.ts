import picocolors from "picocolors";
import { oneLine } from "../../core/base/text.js";
import type { Case } from "../../core/domain/case.js";
import type { Run } from "../../core/domain/run.js";
import { trialId, type FullTrial } from "../../core/domain/trial.js";
import { command, type Commands } from "../command.js";
import type { Screen } from "../terminal.js";
import { aboutTrial, openingOf, repliesOf, systemMessages } from "./conversation.js";
import { departureOf } from "./departure.js";
import type { Departure, Piece, ShownMessage } from "./shown.js";

function departureMessages({ steps, parting, changes, aboutChanges }: Departure): ShownMessage[] {
  const lines = steps.flatMap(({ careful = [["–"]], made = [["–"]] }, index): Piece[] => [
    [`${index > 0 ? "\n" : ""}${`${index + 1}.`.padEnd(4)}careful  `],
    ...careful.map(([text]): Piece => [text]),
    [`\n${index === parting ? "→" : " "}   model    `],
    ...made.map(([text, ...mark]): Piece => [text.replace(/\s*\n\s*/g, " "), ...mark]),
  ]);
  const rows = changes.map(
    ({ place, before, careful, made }) =>
      `${place}\n    before   ${before}\n    careful  ${careful}\n    model    ${made}`,
  );
  return [
    { role: `steps, which part at ${parting + 1}`, pieces: lines },
    { role: "rows that changed", pieces: [[[...rows, aboutChanges].filter(Boolean).join("\n")]] },
  ];
}

/** A trial as a conversation. What was said is indented, so that it cannot pass for a line of miscall's own. */
export function conversationText(
  { run, case: testCase, trial }: { run: Run; case: Case; trial: FullTrial },
  commands: Commands,
  { color }: Screen,
): string {
  const { bold, dim, red, green, underline } = picocolors.createColors(color);
  const id = trialId(run.id, trial.slot);

  function pieceText([text, mark]: Piece): string {
    if (mark === "del") return red(`[-${text}-]`);
    if (mark === "ins") return green(`{+${text}+}`);
    return mark ? red(underline(text)) : text;
  }
  const faultText = (fault: string): string => red(`  ✗ ${oneLine(fault, 2000)}`);
  const messageText = ({ role, pieces, faults = [] }: ShownMessage): string =>
    [
      bold(role),
      pieces
        .map(pieceText)
        .join("")
        .replace(/^(?=.)/gm, "    "),
      ...faults.map(faultText),
    ].join("\n");

  const departure = departureOf(testCase, trial, run.suite);
  const messages: ShownMessage[] = [
    ...systemMessages(run.suite),
    ...openingOf(testCase),
    ...repliesOf(testCase, trial),
    ...(testCase.right ? [{ role: "right", pieces: [[oneLine(testCase.right, Infinity)] satisfies Piece] }] : []),
    ...(departure ? departureMessages(departure) : []),
  ];
  const parts = [
    `${bold(`Trial ${id}, ${oneLine(trial.model)}`)}\n${dim(aboutTrial(testCase, trial))}`,
    ...messages.map(messageText),
    `To send it again: ${command(`replay ${id}`, commands)}`,
  ];
  return `${parts.join("\n\n")}\n`;
}
