import picocolors from "picocolors";
import { oneLine } from "../../core/base/text.js";
import type { Case } from "../../core/domain/case.js";
import type { Run } from "../../core/domain/run.js";
import { trialId, type FullTrial } from "../../core/domain/trial.js";
import { faultsOf, isShortfall } from "../../core/metrics/findings/faults.js";
import { command, type Commands } from "../command.js";
import type { Screen } from "../terminal.js";
import { aboutTrial, conversationOf, systemMessages } from "./conversation.js";
import type { Piece, ShownMessage } from "./shown.js";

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

  const shortfalls = faultsOf(trial, testCase).filter(isShortfall);
  const parts = [
    `${bold(`Trial ${id}, ${oneLine(trial.model)}`)}\n${dim(aboutTrial(testCase, trial))}`,
    ...[...systemMessages(run.suite), ...conversationOf(testCase, trial)].map(messageText),
    ...shortfalls.map(({ kind, message }) => faultText(`${kind}: ${message}`)),
    `To send it again: ${command(`replay ${id}`, commands)}`,
  ];
  return `${parts.join("\n\n")}\n`;
}
