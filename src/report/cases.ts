import { withDigitsWritten } from "../core/base/big-integers.js";
import type { Json } from "../core/base/json.js";
import { leavesOf } from "../core/base/pointer.js";
import { jsonText, oneLine, printable } from "../core/base/text.js";
import { allowedBy } from "../core/domain/allowed.js";
import { canBeDone, caseKindOf, stepsOf, type Case } from "../core/domain/case.js";
import { promptOf, type Message } from "../core/domain/message.js";
import { linesOf } from "../core/simulate/user.js";
import { faultOf, placeOf } from "./text.js";

export function caseText({
  id,
  tool,
  strategy,
  trigger,
  wording,
  split,
  target,
  messages,
  level,
  right,
}: Case): string {
  const title = [
    id,
    split,
    strategy,
    trigger,
    level && `level ${level}`,
    target ? `${placeOf({ tool: tool ?? "", path: target.path })} ${faultOf(target)}` : tool,
    wording,
  ];
  return `${oneLine(title.filter(Boolean).join(" · "), 300)}\n${printable(promptOf(messages)).replace(/^/gm, "    ")}\n${right ? `  Right: ${oneLine(right, 400)}\n` : ""}\n`;
}

/** A case as one line of JSON. `opening` is the system prompt, if there is one. */
export function caseLine(testCase: Case, opening: Message[], confirm?: string): string {
  const {
    id,
    tool,
    strategy,
    wording,
    split,
    messages,
    asked,
    target,
    receipt = false,
    trigger = null,
    notes = {},
  } = testCase;
  const steps = stepsOf(testCase);
  const released = { id, tool, strategy, wording, split, messages: [...opening, ...messages], asked, target };
  const line = jsonText({
    ...released,
    kind: caseKindOf(testCase),
    steps,
    done: canBeDone(testCase),
    receipt,
    trigger,
    right: testCase.right ?? null,
    wrong: testCase.wrong ?? [],
    twin: testCase.twin ?? null,
    level: testCase.level ?? null,
    allows: allowedBy(testCase),
    user: linesOf(testCase, confirm),
  });
  const bigIntegers = Object.entries(notes).flatMap(([path, { digits }]) =>
    digits
      ? leavesOf({ asked, steps } as unknown as Json).flatMap(([at, value]): [string, string][] =>
          at.endsWith(path) && value === Number(digits) ? [[at, digits]] : [],
        )
      : [],
  );
  return withDigitsWritten(line, bigIntegers);
}
