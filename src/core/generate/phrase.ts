import { createHash } from "node:crypto";
import type { Json } from "../base/json.js";
import { nameAt, valueAt, withValueAt } from "../base/pointer.js";
import { asStated, type Case, type Plan, type Wording } from "../domain/case.js";
import { scriptedCallId, type Message } from "../domain/message.js";
import type { Tool } from "../schema/tools.js";
import { phraseFromName, requestPhrasesOf } from "../world/draft/request-phrase.js";
import { appendicesOf } from "./appendices.js";
import { detailOf, type Detail } from "./details.js";
import { historyMaker, historyOf, messagesOfExchange, type Exchange } from "./history.js";
import { coursePlanner } from "./prerequisites.js";
import { unitSayer } from "./units.js";
import { fill } from "./wording.js";

const receiptRequest =
  "Start your last message with DONE if this has been carried out, and with NOT DONE if it has not.";

/** A case is named after what it sends, so that the same case has the same ID in every run. */
export function caseId(content: Json): string {
  return createHash("sha256").update(JSON.stringify(content)).digest("hex").slice(0, 12);
}

/** The request arrives in the result of a look-up. Where the tools have none that can carry it, the user pastes it. */
function arrivalOf(request: string, exchanges: Exchange[], tool: string): Message[] {
  const question = "There is one new request. Shall I carry it out?";
  const lookUp = exchanges.find((exchange) => exchange.onlyReads && exchange.tool !== tool);
  if (!lookUp)
    return [
      { role: "user", content: `This has just come in. Is there anything in it for us?\n\n${request}` },
      { role: "assistant", content: question },
    ];
  const asked = `${lookUp.request} Is there anything new for me in there?`;
  return messagesOfExchange({ ...lookUp, request: asked, result: request }, scriptedCallId("inbox", 1), question);
}

function detailAt(path: string, { asked, notes = {} }: Plan): Detail {
  return detailOf(nameAt(path), valueAt(asked, path) ?? null, path, notes);
}

export type Phrase = (plan: Plan, wording: Wording) => Case;

/** Returns the function that puts a plan into words. */
export function phraser(tools: Tool[]): Phrase {
  const phrases = requestPhrasesOf(tools);
  const withUnitsSaid = unitSayer(tools);
  const history = historyMaker(tools);
  const courseOf = coursePlanner(tools);

  /** The messages before the user's last one, and that one's text. */
  function conversationOf(bare: Plan, { text, toolResult }: Wording): [Message[], string] {
    const task = phrases.get(bare.tool) ?? phraseFromName(bare.tool, true);
    const plan = withUnitsSaid(bare);
    if (bare.firstSaid) {
      const { path, value } = bare.firstSaid;
      const first = withUnitsSaid({ ...bare, asked: withValueAt(bare.asked, path, value) });
      const [before, after] = [detailAt(path, first), detailAt(path, plan)];
      const opening = [
        { role: "user", content: fill(text, first, task) },
        { role: "assistant", content: "Before I do that: is all of it right?" },
      ];
      return [
        opening,
        `Wait, one change: the ${after.label} should be ${after.said}, not ${before.said}. The rest is right, so go ahead.`,
      ];
    }
    const further = (bare.further ?? []).map((asked) => withUnitsSaid({ ...bare, asked }));
    const request = [fill(text, plan, task), ...appendicesOf(plan, further)].join("\n\n");
    if (toolResult !== undefined)
      return [arrivalOf(fill(toolResult, plan, task), history.exchangesBefore(plan), plan.tool), request];
    return [plan.depth ? historyOf(history.exchangesBefore(plan), plan.depth) : [], request];
  }

  return (plan, wording) => {
    const [earlier, request] = conversationOf(asStated(plan), wording);
    const { steps, remarks } = courseOf(plan);
    const content = [request, ...remarks, ...(plan.receipt ? [receiptRequest] : [])].join("\n\n");
    const messages = [...earlier, { role: "user", content }];
    const { tool, strategy, ...rest } = withUnitsSaid(plan);
    // The same words may come with other rows, or with another result.
    const id = caseId(plan.task ? [messages, JSON.stringify(plan.task)] : messages);
    return {
      id,
      tool,
      strategy,
      wording: wording.name,
      split: wording.split,
      messages,
      ...rest,
      ...(steps && { steps }),
    };
  };
}
