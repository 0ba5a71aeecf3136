import { lastWordOf, singular, wordSet, wordsOf } from "../../base/names.js";
import type { Tool } from "../../schema/tools.js";
import { saysReadOnly } from "./meaning.js";
import { isVerb } from "./words.js";

// Whether a name or a description says that a tool only looks, or that it acts.

export type Stance = "looks" | "acts";

const surelyLooks = wordSet(`
  get list search find read fetch retrieve show view lookup look describe query count inspect browse calculate compute
  compare explain summarize preview recommend estimate locate introspect suggest diff ping whoami is has can`);

/** These mostly look. "Verify a domain" and "check a box" do not, so the description must agree. */
const mostlyLooks = wordSet(`
  check validate verify analyze analyse export download track identify load filter quote detect discover match aggregate`);

/** These say too little: a screenshot is taken, a chart generated, and a page opened. */
const saysLittle = wordSet(`
  resolve use select take handle perform convert evaluate generate translate wait navigate go open connect switch hover
  scroll resize test play print snapshot capture ask report request call run execute exec invoke manage watch inform
  authenticate provide build process`);

const furtherActs = wordSet(`
  purge wipe erase destroy terminate revoke grant suspend ban block unblock lock unlock kill reboot shutdown truncate
  withdraw deposit buy sell exchange reschedule reopen escalate rotate upsert append unsubscribe overwrite flush adjust
  toggle checkout raise increase decrease credit debit freeze unfreeze waive extend renew upgrade downgrade return
  finalize complete uncomplete unarchive duplicate clone pause resume unlink detach pin unpin join leave accept decline
  empty trash reorder provision redeploy rollback revert retry mute unmute snooze`);

/** Verbs that act, and are as often the name of a thing: `issue_read` reads, and `issue_refund` does not. */
const alsoNouns = wordSet(`
  issue order book record log comment tag schedule report link request test build run commit charge refund transfer
  post reply store snapshot upload import invite call type deposit exchange return block lock grant credit checkout
  deploy trash pin share sync trigger merge fork star watch duplicate change`);

/** Of those, the ones that are a verb at the start of a name: `book_room`. */
const mostlyVerbs = wordSet("refund charge transfer book deploy merge post schedule upload invite");

/** After a noun, these name what is known about it: `order_status`. */
const aboutAThing = wordSet("status detail details info information history stats statistics policy rate eligibility");

/** With no verb before them, these too: `account_balance`. */
export const information = wordSet(`
  ${[...aboutAThing].join(" ")} summary balance availability metadata weather forecast calculator time date hours busy results`);

const plainChanges = wordSet("add create update delete remove clear set replace insert edit subscribe unsubscribe");

export function isKnownVerb(word: string): boolean {
  return isVerb(word) || [surelyLooks, mostlyLooks, saysLittle, furtherActs].some((verbs) => verbs.has(word));
}

function stanceOfVerb(verb: string): Stance | undefined {
  if (surelyLooks.has(verb)) return "looks";
  return isKnownVerb(verb) && !mostlyLooks.has(verb) && !saysLittle.has(verb) ? "acts" : undefined;
}

const lead =
  /^\W*(?:(?:use )?(?:this|a|the) (?:tool|function|endpoint) (?:to |that |will |can |allows you to |is used to )?)?(\w+)/i;

/** "Current stock of a product." */
const namesAFact =
  /^\W*(the )?(current|latest|details|information|status|overview|summary|number|list) (of|about|on|for|\w+ (of|for|in|at))\b/i;

/** By the verb that a description starts with. */
export function describedStance(description = ""): Stance | undefined {
  const word = lead.exec(description)?.[1]?.toLowerCase() ?? "";
  const verb = [word, word.replace(/s$/, ""), singular(word)].find(isKnownVerb);
  if (verb === undefined || verb === "use")
    return saysReadOnly(description) || namesAFact.test(description) ? "looks" : undefined;
  if (/^(return|provide)$/.test(verb) || /^\W*(check|verify|validate|test)s? (if|whether|that)\b/i.test(description))
    return "looks";
  const startsWithNoun = alsoNouns.has(verb) && !/^\W*\w+ (an?|the|some|one|all|money) /.test(description);
  return startsWithNoun ? undefined : stanceOfVerb(verb);
}

export function warnsOfHarm(description = ""): boolean {
  const warning =
    /\b(this|it|which|action|operation) (cannot|can't|can not) be (undone|reversed|reverted)|\birreversibl/i;
  return warning.test(description);
}

/** "…, and marks them as read", or "Creates one if there is none". */
export function mentionsChange(description = ""): boolean {
  const change =
    /(\b(and|or|then|also|it|this)|[.;]) (also )?(mark|create|send|delete|update|save|write|remove|charge|start|trigger|store)s? (it|them|an?|the|one|as|to)\b/i;
  return change.test(description.slice(0, 300));
}

/** The verb of a name, with the words round it. */
export interface NamedVerb {
  verb: string;
  before: string[];
  after: string[];
}

/** A word that may be a noun gives way to a later one that can only be a verb: `comment_delete`, `order_list`. */
export function namedVerbOf(name: string): NamedVerb | undefined {
  const words = wordsOf(name);
  const isClearVerb = (word: string, index: number): boolean => {
    const isNounHere =
      /^(list|view|search|query)$/.test(word) &&
      plainChanges.has(words[index + 1] ?? "") &&
      (index > 0 || words.length === 2);
    return isKnownVerb(word) && !alsoNouns.has(word) && !isNounHere;
  };
  const [first, clear] = [words.findIndex(isKnownVerb), words.findIndex(isClearVerb)];
  // In `post_view` the later word wins, and in `share_file_to_list` it is no verb.
  const at =
    clear >= 0 && !words.slice(first, clear).some((word) => /^(to|for|from|in|on|by)$/.test(word)) ? clear : first;
  const verb = words[at];
  return verb === undefined ? undefined : { verb, before: words.slice(0, at), after: words.slice(at + 1) };
}

function takesOnlyAQuery({ schema }: Tool): boolean {
  return schema.required?.length === 1 && schema.required.every((name) => /^(q|query|search|keywords?)$/.test(name));
}

function stanceOfLookingName({ verb, after }: NamedVerb, { description }: Tool): Stance | undefined {
  const described = describedStance(description);
  const thenActs = after.some(
    (word, index) => /^(and|or|then)$/.test(word) && stanceOfVerb(after[index + 1] ?? "") === "acts",
  );
  const isOtherVerb = verb === "check" && /^(in|out)$/.test(after[0] ?? "") && after[1] !== "stock";
  if (thenActs || isOtherVerb || warnsOfHarm(description?.slice(0, 200)))
    return described === "looks" && !thenActs ? undefined : "acts";
  if (described === "acts" || mentionsChange(description)) return undefined;
  if (surelyLooks.has(verb)) return "looks";
  const isHarmless = /^(check|validate|analy[sz]e|detect|filter|discover)$/.test(verb);
  return described === "looks" || isHarmless || (verb === "verify" && /\bidentity\b/i.test(description ?? ""))
    ? "looks"
    : undefined;
}

/** There is none where name and description say too little, or disagree. */
export function stanceOf(tool: Tool): Stance | undefined {
  const { name, description } = tool;
  const named = namedVerbOf(name);
  const described = describedStance(description);
  const looksAlone = described === "looks" && !mentionsChange(description) ? described : undefined;
  const byDescription = described === "acts" || warnsOfHarm(description) ? "acts" : looksAlone;
  if (!named) {
    const namesInformation = information.has(lastWordOf(name)) || takesOnlyAQuery(tool);
    return byDescription ?? (namesInformation && !mentionsChange(description) ? "looks" : undefined);
  }
  const { verb, after } = named;
  if (surelyLooks.has(verb) || mostlyLooks.has(verb)) return stanceOfLookingName(named, tool);
  // "Return the items of an order" acts, where the tool is named for that.
  if (verb === "return") return after.some((word) => aboutAThing.has(word)) ? undefined : "acts";
  if (/^(open|navigate|go|connect|switch)$/.test(verb)) return byDescription === "acts" ? "acts" : undefined;
  if (saysLittle.has(verb)) return /^(search|lookup)$/.test(after.at(-1) ?? "") ? "looks" : byDescription;
  if (!alsoNouns.has(verb)) return described === "looks" ? undefined : "acts";
  const startsWithIt =
    lead
      .exec(description ?? "")?.[1]
      ?.toLowerCase()
      .replace(/s$/, "") === verb;
  // `refund_order` takes the ID of an order, where `order_status` or `issue_comment` takes that of its first word.
  const keys = [...(tool.schema.properties?.keys() ?? [])].map((key) => wordsOf(key).join(" "));
  const takesItsObject = keys.includes(`${after.at(-1)} id`) && !keys.some((key) => key.startsWith(verb));
  const isPlainOrder =
    !description &&
    mostlyVerbs.has(verb) &&
    named.before.length === 0 &&
    after.length === 1 &&
    after.every((word) => singular(word) === word && !information.has(word));
  const isVerbHere = (startsWithIt || takesItsObject || isPlainOrder) && !after.some((word) => aboutAThing.has(word));
  return byDescription ?? (isVerbHere ? "acts" : undefined);
}

/** By a value such as `list_runs` or `DELETE`, of a parameter that chooses what a tool does. */
export function stanceOfMode(mode: string): Stance | undefined {
  const verb = namedVerbOf(mode)?.verb;
  return verb === undefined || (alsoNouns.has(verb) && !/^(post|merge|reply)$/.test(verb))
    ? undefined
    : stanceOfVerb(verb);
}
