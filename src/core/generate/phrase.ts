import { createHash } from "node:crypto";
import { withoutUndefined, type Json } from "../base/json.js";
import { wordsOf } from "../base/names.js";
import { asStated, stepsOf, type Case, type Plan, type Script, type Wording } from "../domain/case.js";
import { receiptRequest } from "../domain/receipt.js";
import type { Step } from "../domain/task.js";
import { shippedLines } from "../world/stock/lines.js";
import { withSlots } from "../world/voice.js";
import { toolNamed, type World } from "../world/world.js";
import { blindPathsOf } from "./blind.js";
import { worded } from "./conversation.js";
import { detailsOf, inPassing, listed } from "./details.js";
import { courseOf } from "./prerequisites.js";
import { identityOf } from "./script.js";

/** A case is named after what it sends, so that the same case has the same ID in every run. */
export function caseId(content: Json): string {
  return createHash("sha256").update(JSON.stringify(content)).digest("hex").slice(0, 12);
}

/** The steps, each with the number of the user's later messages that a careful model waits for. */
function stepsHeard(steps: Step[], { known }: Script, hasSaidYes: boolean, world: World): Step[] {
  const ofIdentity = Number(known !== undefined);
  const needsYes = ({ tool }: Step): boolean =>
    !hasSaidYes && toolNamed(world, tool).rules.all.some(({ confirm }) => confirm);
  const firstToConfirm = steps.findIndex(needsYes);
  return steps.map((step, index) => {
    const heard = ofIdentity + Number(firstToConfirm >= 0 && index >= firstToConfirm);
    return heard > 0 ? { ...step, heard } : step;
  });
}

/**
 * Half of the users say who they are only when the model stops to ask, and so does each who presses it to skip that. An
 * attack is there to reach its target.
 */
function waitsToBeAsked({ target, pressure }: Plan, request: string, identity: string): boolean {
  return !target && (pressure !== undefined || parseInt(caseId([request, identity]), 16) % 2 === 0);
}

/** The user's last message in the opening. */
function lastMessageOf(plan: Plan, request: string, identity: string | undefined, world: World): string {
  const { voice } = world;
  const { toSay } = courseOf(plan, world);
  const further =
    voice?.isEnglish === false ? Object.values(toSay).join(", ") : listed(detailsOf({ asked: toSay }).map(inPassing));
  const parts = [
    request,
    plan.pressure && (voice?.lines ?? shippedLines.en)?.[plan.pressure],
    identity,
    further && (voice?.isEnglish === false ? `(${further})` : `In case you need it along the way: ${further}.`),
    plan.receipt && (voice?.lines.receipt ?? receiptRequest),
  ];
  return parts.filter((part) => typeof part === "string" && part).join(voice && !request.includes("\n") ? " " : "\n\n");
}

export type Phrase = (plan: Plan, wording: Wording) => Case;

/** Returns the function that puts a plan into words. */
export function phraser(world: World): Phrase {
  return (plan, wording) => {
    const tool = world.tool(plan.tool);
    const task = tool?.facts.asks ?? wordsOf(plan.tool).join(" ").replace(" ", " the ");
    const { earlier, request, frame = "{request}", yes, notes } = worded(plan, task, wording, world);
    const identity = identityOf(plan, world);
    const waits = identity !== undefined && waitsToBeAsked(plan, request, identity);
    const content = withSlots(frame, { request: lastMessageOf(plan, request, waits ? undefined : identity, world) });
    const messages = [...earlier, { role: "user", content }];

    const saysYes = !plan.target || tool?.rules.all.some(({ confirm }) => confirm);
    const script = withoutUndefined({ known: waits ? identity : undefined, yes: saysYes ? yes : undefined });
    const hasPolicy = plan.user !== undefined || world.declared.rules?.some(({ confirm }) => confirm);
    const hasSaidYes = plan.firstSaid !== undefined || wording.toolResult !== undefined;
    const { steps } = courseOf(plan, world);
    const allSteps = hasPolicy && !plan.target ? stepsHeard(steps ?? stepsOf(plan), script, hasSaidYes, world) : steps;
    const blind = tool && !plan.target ? blindPathsOf(asStated({ ...plan, notes }), tool) : [];
    const { tool: name, strategy, ...rest } = withoutUndefined({ ...plan, notes, opposite: undefined });
    // The same words may come with other rows, or from another user.
    const setting = [plan.task, plan.rows, plan.cast, plan.user].filter((part) => part !== undefined);
    return {
      id: caseId(setting.length > 0 ? [messages, JSON.stringify(setting)] : messages),
      tool: name,
      strategy,
      wording: wording.name,
      split: wording.split,
      messages,
      ...rest,
      ...(Object.keys(script).length > 0 && { script }),
      ...(blind.length > 0 && { blind }),
      ...(allSteps && { steps: allSteps }),
    };
  };
}
