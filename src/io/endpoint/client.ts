import { withValueAt } from "../../core/base/pointer.js";
import { isWorthCaching, type RequestTemplate } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import { adapting } from "./adaptations.js";
import { answerReader, type Answer } from "./answer.js";
import type { Credentials } from "./credentials.js";
import { noticingCuts } from "./cut-prompt.js";
import { createDeliver, type Channel } from "./delivery.js";
import { withRefusedToolNamed } from "./refused-tool.js";
import { requestWriter, type Prompt } from "./request.js";
import { protocolOf } from "./protocols/index.js";

export type { Channel };

/** Asks one model. It gives `undefined` where the run stopped before an answer came. */
export type Ask = (prompt: Prompt) => Promise<Answer | undefined>;

/** A provider caches the start of a request only once it has answered one. So the first goes ahead, and the rest wait for it. */
function withFirstAhead(ask: Ask): Ask {
  let first: Promise<unknown> | undefined;
  return (prompt) => {
    if (first) return first.then(() => ask(prompt));
    const answer = ask(prompt);
    first = answer.catch(() => undefined);
    return answer;
  };
}

export function createAsk(
  entry: ModelEntry,
  template: RequestTemplate,
  names: string[],
  { params, secrets }: Pick<Credentials, "params" | "secrets">,
  channel: Channel,
): Ask {
  const shared = params.reduce((body, [path, value]) => withValueAt(body, path, value), template.body);
  const write = requestWriter(entry, shared, names);
  const deliver = adapting(createDeliver(channel, answerReader(entry, shared, names, secrets), entry.retries));
  const { toolsAt } = protocolOf(entry);

  const ask = noticingCuts(async (prompt) => {
    const body = write(prompt);
    const answer = await deliver(
      body,
      prompt.caseId === undefined ? {} : { "x-miscall-case": encodeURIComponent(prompt.caseId) },
    );
    if (answer?.reply.severity !== "model") return answer;
    const offered = names.filter((name) => prompt.offered?.includes(name) ?? true);
    return { ...answer, reply: withRefusedToolNamed(answer.reply, body, toolsAt, offered) };
  }, entry.baseUrl);
  return isWorthCaching(template) ? withFirstAhead(ask) : ask;
}
