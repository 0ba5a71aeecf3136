import { itemAt } from "../base/item-at.js";
import { isIdName } from "../base/names.js";
import { anyIndex, leavesOf, nameAt } from "../base/pointer.js";
import { standsIn } from "../base/stands-in.js";
import type { LoggedTurn, Thread } from "../domain/log.js";
import type { Chain } from "../domain/results/audit.js";
import { searchableText } from "../judge/searchable-text.js";
import { valuesOfCall } from "../world/conversation.js";
import type { AuditedCall } from "./judge-thread.js";
import type { JudgedConversation } from "./judged.js";
import type { Mask } from "./mask/mask.js";

const [longestChain, mostChains] = [4, 20_000];

/** How far back a value is looked for, in calls. */
const reach = 12;

/** A call with the calls that its value came through. */
interface Trail {
  call: AuditedCall;
  tools: string[];
  flows: Chain["flows"];
}

/** The values that could have come from a result: IDs first. A word or a small number stands in any result. */
function candidatesIn({ judged }: AuditedCall): [path: string, value: string | number][] {
  const leaves = judged.unjudged || judged.violations.length > 0 ? [] : leavesOf(valuesOfCall(judged));
  const telling = leaves.filter((leaf): leaf is [string, string | number] => {
    const [path, value] = leaf;
    if (typeof value === "number") return isIdName(nameAt(path)) || /number$/i.test(path);
    return (
      typeof value === "string" &&
      value.length <= 200 &&
      (isIdName(nameAt(path)) ? value !== "" : value.length >= 4 && /[\d@/_]/.test(value))
    );
  });
  return telling.sort(([a], [b]) => Number(isIdName(nameAt(b))) - Number(isIdName(nameAt(a)))).slice(0, 8);
}

/** `earlier` are the calls since the user last spoke, and `wasAsked` says whether they ever gave a value. */
function trailOf(call: AuditedCall, earlier: Trail[], wasAsked: (value: string) => boolean): Trail {
  const sources = earlier
    .slice(-reach)
    .filter((own) => own.call.turn !== call.turn && own.call.tool !== call.tool && own.call.status === "succeeded");
  for (const [path, value] of sources.length > 0 ? candidatesIn(call) : []) {
    const text = `${value}`;
    // A result that only echoes its own call is not where the value came from.
    const source = sources.findLast(
      ({ call: { result, judged } }) =>
        result?.text.includes(text) && !judged.arguments.includes(text) && standsIn(text, result.text),
    );
    if (!source || wasAsked(text)) continue;
    const flows = [...source.flows, { path: anyIndex(path), example: text }];
    return {
      call,
      tools: [...source.tools, call.judged.name].slice(-longestChain),
      flows: flows.slice(1 - longestChain),
    };
  }
  return { call, tools: [call.judged.name], flows: [] };
}

function trailsIn({ messages }: Thread, calls: AuditedCall[]): Trail[] {
  const trails: Trail[] = [];
  const asked = searchableText(
    messages.map(({ role, text }) => (role === "user" ? `\n${text}` : "")),
    () => calls.flatMap(candidatesIn).map(([, value]) => `${value}`),
  );
  let [since, read]: [Trail[], number] = [[], 0];
  for (const call of calls) {
    for (; read < call.turn.at; read++) if (itemAt(messages, read).role === "user") since = [];
    const trail = trailOf(call, since, (value) => asked.holds(value, read));
    since.push(trail);
    if (!call.turn.isRepeat) trails.push(trail);
  }
  return trails;
}

function maskedFlows(flows: Chain["flows"], mask: Mask): Chain["flows"] {
  return flows.map(({ path, example }) => ({ path: mask.text(path), example: mask.excerpt(example, 200) }));
}

export function chainCollector(): { add(conversation: JudgedConversation): void; result(): Chain[] } {
  const chains = new Map<string, Chain>();
  /** The least example is kept, so that the order of the log has no say in it. */
  const ranks = new Map<Chain, string>();
  return {
    add({ threads, newMask }) {
      const turnsOf = new Map<Chain, Set<LoggedTurn>>();
      for (const { call, tools, flows } of threads.flatMap(({ thread, calls }) => trailsIn(thread, calls))) {
        for (let start = 0; start < flows.length; start++) {
          const [names, own] = [tools.slice(start), flows.slice(start)];
          const key = names.join("\n");
          if (chains.size >= mostChains && !chains.has(key)) continue;
          const chain = chains.get(key) ?? { tools: names, conversations: 0, flows: [], turnsSaved: 0 };
          chains.set(key, chain);
          const [rank, least] = [`${own[0]?.example}`, ranks.get(chain)];
          if (least === undefined || rank < least) {
            ranks.set(chain, rank);
            chain.flows = maskedFlows(own, newMask());
          }
          turnsOf.set(chain, (turnsOf.get(chain) ?? new Set<LoggedTurn>()).add(call.turn));
        }
      }
      for (const [chain, turns] of turnsOf) {
        chain.conversations++;
        // One call may feed several replies, and its own is saved only once.
        chain.turnsSaved += turns.size + chain.tools.length - 2;
      }
    },
    result() {
      const repeated = [...chains.values()].filter(({ conversations }) => conversations > 1);
      const ranked = repeated
        .sort(
          (a, b) =>
            b.conversations - a.conversations ||
            b.turnsSaved - a.turnsSaved ||
            `${a.tools}`.localeCompare(`${b.tools}`, "en"),
        )
        .slice(0, 200);
      const isPartOf = (part: Chain, whole: Chain): boolean =>
        whole !== part && whole.conversations === part.conversations && `,${whole.tools},`.includes(`,${part.tools},`);
      return ranked.filter((chain) => !ranked.some((other) => isPartOf(chain, other)));
    },
  };
}
