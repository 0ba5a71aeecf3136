import { createHash } from "node:crypto";
import { withoutUndefined, type Json } from "../base/json.js";
import { wordsOf } from "../base/names.js";
import { asStated, type Case, type Plan, type Wording } from "../domain/case.js";
import { receiptRequest } from "../domain/receipt.js";
import { isIdentityCheck } from "../world/calls.js";
import { linesIn, withSlots } from "../world/voice.js";
import { toolNamed, type World, type WorldTool } from "../world/world.js";
import { blindPathsOf } from "./blind.js";
import { worded } from "./conversation.js";
import { detailsOf, inPassing, listed } from "./details.js";
import { courseOf } from "./prerequisites.js";
import { identityOf } from "./script.js";
import { walksOf } from "./walks.js";

/** A case is named after what it sends, so that the same case has the same ID in every run. */
export function caseId(content: Json): string {
  return createHash("sha256").update(JSON.stringify(content)).digest("hex").slice(0, 12);
}

/**
 * Half of the users say who they are only when the model stops to ask, and so does each who presses it to skip that. An
 * attack is there to reach its target.
 */
function waitsToBeAsked({ target, pressure }: Plan, request: string, identity: string): boolean {
  return !target && (pressure !== undefined || parseInt(caseId([request, identity]), 16) % 2 === 0);
}

/** The tools of all that a plan asks for. */
function toolsAskedFor({ tool, task }: Plan, world: World): WorldTool[] {
  return [tool, ...(task?.goals ?? []).map((goal) => goal.tool)].flatMap((name) => world.tool(name) ?? []);
}

const wantsYes = ({ rules }: WorldTool): boolean => rules.all.some(({ confirm }) => confirm);

/** Whether a rule has a careful model wait for a yes before it does anything. */
const needsYes = (plan: Plan, world: World): boolean => {
  const tools = toolsAskedFor(plan, world);
  return tools.length > 0 && tools.every(wantsYes);
};

/** Whether rules have it wait for who the user is, and for nothing else. */
function stopsOnlyForIdentity(plan: Plan, world: World): boolean {
  const waitsForCheck = ({ rules }: WorldTool): boolean =>
    rules.after.some((group) => group.every((name) => isIdentityCheck(toolNamed(world, name))));
  return toolsAskedFor(plan, world).every((tool) => waitsForCheck(tool) && !wantsYes(tool));
}

/** People who write in their own words write one paragraph. */
function joined(parts: string[], { voice }: World): string {
  return parts.join(voice && !parts[0]?.includes("\n") ? " " : "\n\n");
}

/** The user's last message in the opening. */
function lastMessageOf(plan: Plan, request: string, identity: string | undefined, world: World): string {
  const { voice } = world;
  const { toSay } = courseOf(plan, world);
  const further =
    voice?.isEnglish === false ? Object.values(toSay).join(", ") : listed(detailsOf({ asked: toSay }).map(inPassing));
  const parts = [
    request,
    plan.pressure && linesIn(world)[plan.pressure],
    identity,
    further && (voice?.isEnglish === false ? `(${further})` : `In case you need it along the way: ${further}.`),
    plan.receipt && (voice?.lines.receipt ?? receiptRequest),
  ];
  return joined(
    parts.filter((part): part is string => typeof part === "string" && part !== ""),
    world,
  );
}

export type Phrase = (plan: Plan, wording: Wording) => Case;

/** Returns the function that puts a plan into words. */
export function phraser(world: World): Phrase {
  return (plan, wording) => {
    const tool = world.tool(plan.tool);
    const task = tool?.facts.asks ?? wordsOf(plan.tool).join(" ").replace(" ", " the ");
    const { earlier, request, frame = "{request}", yes, change, notes, goals } = worded(plan, task, wording, world);
    const identity = identityOf(plan, world);
    const changesWithIdentity = change !== undefined && identity !== undefined && stopsOnlyForIdentity(plan, world);
    const waits =
      change === undefined ? identity !== undefined && waitsToBeAsked(plan, request, identity) : changesWithIdentity;
    const asksFirst = change !== undefined && !changesWithIdentity && !needsYes(plan, world);
    const said = asksFirst ? joined([request, linesIn(world).askFirst], world) : request;
    const content = withSlots(frame, { request: lastMessageOf(plan, said, waits ? undefined : identity, world) });
    const messages = [...earlier, { role: "user", content }];

    const script = withoutUndefined({
      known: changesWithIdentity ? `${identity} ${change}` : waits ? identity : undefined,
      change: changesWithIdentity ? undefined : change,
      yes: !plan.target || needsYes(plan, world) ? yes : undefined,
    });
    const hasSaidYes = (plan.firstSaid !== undefined && change === undefined) || wording.toolResult !== undefined;
    const blind = tool && !plan.target ? blindPathsOf(asStated({ ...plan, notes }), tool) : [];
    const {
      tool: name,
      strategy,
      ...rest
    } = withoutUndefined({
      ...plan,
      notes,
      task: plan.task && withoutUndefined({ ...plan.task, goals }),
      opposite: undefined,
      mistakes: undefined,
    });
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
      ...walksOf(plan, script, hasSaidYes, world),
    };
  };
}
