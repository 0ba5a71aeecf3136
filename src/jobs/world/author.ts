import { estimateTokenCount } from "tokenx";
import { parse } from "yaml";
import { messageOf } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import { distinct, equal, isObject, oversize, type JsonObject } from "../../core/base/json.js";
import { squash } from "../../core/base/names.js";
import { member } from "../../core/base/pointer.js";
import { oneLine } from "../../core/base/text.js";
import type { Message } from "../../core/domain/message.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { Tool } from "../../core/schema/tools.js";
import type { Ask } from "../../io/endpoint/client.js";
import type { Reply } from "../../io/endpoint/reply.js";
import { requestTemplate } from "../../io/endpoint/request.js";
import { costOf } from "../../io/endpoint/usage.js";
import { withConnection, type Host } from "../run/connect.js";
import type { Estimate } from "../run/estimate.js";
import { briefFor, feedbackOn } from "./brief.js";
import { overlaid } from "./pieces.js";
import type { WorldSetting } from "./setting.js";
import { faultInWords, type WorldFault } from "./sift.js";
import { triedDraft, type TriedDraft } from "./try-draft.js";

/** A draft and this many mended ones are asked for, for each part. */
export const mostRepairs = 2;

export interface Authored {
  world: JsonObject;
  /** What was left out, and what is kept and does less than it should. */
  faults: WorldFault[];
  doubts: WorldFault[];
  untested: string[];
  /** The sentences of the policy that no rule can express. */
  unexpressed: string[];
  /** Why a part has no draft. */
  problems: string[];
  parts: { all: number; drafted: number };
}

/** What logs, the user and the earlier parts have said, and the user's own share of that. */
interface Given {
  known: JsonObject;
  written: JsonObject;
}

interface Draft {
  world: JsonObject;
  unexpressed: string[];
}

/** The keys of a world that a draft may have. None of them can name anything that is run or fetched. */
const draftKeys = ["now", "locale", "user", "lines", "records", "tools", "rules"];

/** A reply is only ever data. It gives a sentence where it is no draft. */
function draftIn(text: string): Draft | string {
  const [, , fencedText] = /^(`{3,})\w*\n([^]*?)(?:^\1|$(?![^]))/m.exec(text) ?? [];
  let value: unknown;
  try {
    value = parse(fencedText ?? text, { logLevel: "error", schema: "core", customTags: [], resolveKnownTags: false });
  } catch (error) {
    return `it is no YAML: ${oneLine(messageOf(error))}`;
  }
  if (!isObject(value) || oversize(value) || !(isObject(value.tools) || isObject(value.records)))
    return 'it is no mapping with the key "tools" or "records".';
  const unexpressed = [value.unexpressed ?? []].flat().filter((sentence) => typeof sentence === "string");
  return { world: Object.fromEntries(Object.entries(value).filter(([key]) => draftKeys.includes(key))), unexpressed };
}

/** The rules of the parts add up. In all else a draft mends what is known, but for what the user has written. */
function withDraft({ known, written }: Given, { rules, ...draft }: JsonObject): JsonObject {
  const all = distinct([known.rules ?? [], rules ?? []].flat());
  return { ...overlaid(overlaid(known, draft), written), ...((known.rules ?? rules) !== undefined && { rules: all }) };
}

type Attempt = TriedDraft & Pick<Draft, "unexpressed">;

const isBetter = (next: Attempt, best: Attempt | undefined): boolean =>
  !best || next.faults.length + next.doubts.length <= best.faults.length + best.doubts.length;

/** A small model may hand the example back, of which the records would load. */
function isAboutTools({ tools, rules }: JsonObject, names: string[], known: JsonObject): boolean {
  const hasNewRules = !equal(rules ?? [], known.rules ?? []);
  return hasNewRules || names.some((name) => !equal(member(tools, name) ?? {}, member(known.tools, name) ?? {}));
}

/** Why a reply is no answer. There is no reply once the budget is spent. */
function causeOf(reply: Reply | undefined): string {
  if (!reply) return "the budget was spent";
  if (reply.kind === "error") return `its reply was an error: ${oneLine(reply.text)}`;
  return reply.kind === "truncated" ? "its reply was cut off at its max_tokens" : `its reply was ${reply.kind}`;
}

/** The best of the author's drafts for some tools, or else why there is none. */
async function draftPart(ask: Ask, part: Tool[], setting: WorldSetting, given: Given): Promise<Attempt | string> {
  const { known } = given;
  const names = part.map(({ name }) => name);
  const brief: Message = { role: "user", content: briefFor(part, setting, known) };
  let messages: Message[] = [brief];
  let best: Attempt | undefined;
  let problem = "its draft adds nothing about these tools";
  for (let round = 0; round <= mostRepairs; round++) {
    const { reply } = (await ask({ messages })) ?? {};
    if (reply?.kind !== "answer") return best ?? causeOf(reply);
    const draft = draftIn(reply.text);
    const attempt =
      typeof draft === "string"
        ? undefined
        : {
            ...(await triedDraft(withDraft(given, draft.world), setting, names, known)),
            unexpressed: draft.unexpressed,
          };
    if (attempt && isAboutTools(attempt.world, names, known) && isBetter(attempt, best)) best = attempt;
    const faults = attempt
      ? [...attempt.faults, ...attempt.doubts]
      : [{ keys: ["the answer"], message: draft as string }];
    if (faults.length === 0) break;
    problem = `nothing in its drafts could be used. Of the last: ${faultInWords(itemAt(faults, 0))}`;
    // Only the latest draft goes along, so that a request does not grow with each round.
    messages = [
      brief,
      { role: "assistant", content: reply.text || "(nothing)" },
      { role: "user", content: feedbackOn(faults) },
    ];
  }
  return best ?? problem;
}

/** What a draft usually takes. */
const tokensOfDraft = (part: Tool[]): number => 1500 + 220 * part.length;

/** Messages must be given a most, and a run's is too low. A small local model may never stop. */
function withRoomFor(part: Tool[], entry: ModelEntry): ModelEntry {
  const most = entry.local ? tokensOfDraft(part) : entry.protocol === "messages" ? 16_000 : undefined;
  return most === undefined ? entry : { ...entry, params: { max_tokens: most, ...entry.params } };
}

/** Has a model draft a world on top of what is `known`. What comes back always loads. */
export async function author(
  entry: ModelEntry,
  parts: Tool[][],
  setting: WorldSetting,
  { known, written }: Given,
  host: Host & { onPart(index: number): void },
): Promise<Authored> {
  const result: Authored = {
    world: known,
    faults: [],
    doubts: [],
    untested: [],
    unexpressed: [],
    problems: [],
    parts: { all: parts.length, drafted: 0 },
  };
  await withConnection({ tools: [], models: [entry] }, host, async ({ asker, budget }) => {
    for (const [index, part] of parts.entries()) {
      const ask = asker(0, requestTemplate(withRoomFor(part, entry), [], undefined), []);
      host.onPart(index);
      const attempt = await draftPart(ask, part, setting, { known: result.world, written });
      if (typeof attempt === "string") {
        const cause = budget.stopped.aborted ? `${budget.stopped.reason as string}` : attempt;
        result.problems.push(
          `${entry.name} gave no draft${parts.length > 1 ? ` for part ${index + 1} of ${parts.length}` : ""}: ${cause}`,
        );
        continue;
      }
      result.world = attempt.world;
      result.parts.drafted++;
      for (const key of ["faults", "doubts"] as const) result[key].push(...attempt[key]);
      result.untested.push(...attempt.untested);
      const ofPolicy = attempt.unexpressed.filter((sentence) =>
        squash(setting.system ?? "").includes(squash(sentence)),
      );
      result.unexpressed = distinct([...result.unexpressed, ...ofPolicy]);
    }
  });
  return result;
}

/** For an author whose first draft of each part needs one repair. */
export function estimateOfAuthor(
  entry: ModelEntry,
  parts: Tool[][],
  setting: WorldSetting,
  known: JsonObject,
): Estimate {
  const output = parts.reduce((sum, part) => sum + tokensOfDraft(part), 0);
  const briefs = parts.reduce((sum, part) => sum + estimateTokenCount(briefFor(part, setting, known)), 0);
  const usage = { input: 2 * briefs + output, output: 2 * output, cached: 0 };
  const cost = costOf(usage, entry) ?? null;
  return {
    model: entry.name,
    requests: 2 * parts.length,
    mostRequests: (mostRepairs + 1) * parts.length,
    inputTokens: usage.input,
    cachedTokens: 0,
    outputTokens: usage.output,
    cost,
    costUncached: cost,
  };
}
