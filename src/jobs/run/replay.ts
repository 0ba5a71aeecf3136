import { InputError } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import { secretParamsIn } from "../../core/base/secrets.js";
import { asPattern, printable, shellWord } from "../../core/base/text.js";
import type { Case } from "../../core/domain/case.js";
import { cloudAt } from "../../core/domain/hosts.js";
import type { RequestTemplate, Run } from "../../core/domain/run.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import type { FullTrial } from "../../core/domain/trial.js";
import { converted } from "../../core/generate/convert.js";
import { readTools } from "../../core/schema/tools.js";
import { headersOf } from "../../io/endpoint/credentials.js";
import { requestText } from "../../io/endpoint/protocols/conversation.js";
import { requestWriter } from "../../io/endpoint/request.js";
import { urlOf } from "../../io/endpoint/sender.js";
import type { Store } from "../../io/store/store.js";
import { cleanBaseUrl } from "../../io/suite/base-url.js";
import { withConnection, type Host } from "./connect.js";
import { testedModels } from "./tested-models.js";
import { playTrial } from "./trial.js";

export interface Replayable {
  run: Run;
  case: Case;
  trial: FullTrial;
  entry: ModelEntry;
  template: RequestTemplate;
}

/** A stored trial with its request. Another base URL gets neither the key nor the headers of the first. */
export function findTrial(
  store: Store,
  id: string,
  { baseUrl, apiKeyEnv }: { baseUrl?: string; apiKeyEnv?: string },
): Replayable {
  const [, runId, slot] = /^(\w+)\.(\d+)$/.exec(id) ?? [];
  if (!runId)
    throw new InputError(`"${id}" is no trial's ID. That is a run's ID, a dot and a number, as reports show it.`);
  const stored = store.open(runId);
  const found = stored.trial(Number(slot));
  const [own, template] = [
    stored.run.suite.models[found?.trial.entry ?? -1],
    stored.run.requests[found?.trial.entry ?? -1],
  ];
  if (!found || !own || !template) throw new InputError(`The run ${stored.run.id} has no trial ${slot}.`);
  const named = baseUrl === undefined ? own.baseUrl : cleanBaseUrl(baseUrl, own.protocol);
  if (named !== own.baseUrl && secretParamsIn(own.params).length > 0)
    throw new InputError(`The "params" of ${own.name} hold a key, which goes to no other base URL.`);
  if (own.protocol === "messages" && cloudAt(named) !== cloudAt(own.baseUrl))
    throw new InputError(`The stored request has another form than that base URL takes. Give it to "miscall run".`);
  const moved = named !== own.baseUrl && {
    baseUrl: named,
    local: undefined,
    agent: undefined,
    apiKeyEnv: undefined,
    headers: {},
  };
  return { ...found, run: stored.run, template, entry: { ...own, ...moved, ...(apiKeyEnv && { apiKeyEnv }) } };
}

/** The new trial is not stored. */
export function replay(
  { run, case: testCase, trial, entry, template }: Replayable,
  host: Host,
): Promise<FullTrial | undefined> {
  return withConnection({ ...run.suite, models: [entry] }, host, async (connection) => {
    const suite = { ...run.suite, models: [entry], cases: [testCase] };
    const model = itemAt(await testedModels(connection, suite, [template], readTools(suite.tools), run.startedAt), 0);
    return playTrial(model, converted(testCase, model.world), trial);
  });
}

/**
 * A body goes to standard input, since one argument may hold only 128 KiB. It is one line of JSON, so it cannot end the
 * document. The shell fills in `secrets`, which name variables. The same marks elsewhere are text.
 */
function hereDocument(body: string, secrets: string[]): string {
  if (secrets.length === 0) return `<<'JSON'\n${body}\nJSON`;
  const escaped = (text: string): string => text.replace(/[\\$`]/g, "\\$&");
  const pieces = printable(body).split(new RegExp(`(${secrets.map(asPattern).join("|")})`));
  const filled = pieces.map((piece, index) =>
    index % 2 ? escaped(piece).replace(/\\(?=\$\{\w+\})/g, "") : escaped(piece),
  );
  return `<<JSON\n${filled.join("")}\nJSON`;
}

/** One word of the shell, in which each `${VARIABLE}` is expanded. */
function withVariables(text: string, expansion = (name: string): string => `$${name}`): string {
  return text
    .split(/\$\{(\w+)\}/)
    .map((part, index) => (index % 2 ? `"${expansion(part)}"` : part && shellWord(part)))
    .join("");
}

/** Only recent versions of curl can encode a part of a POST's query. */
function urlEncoded(name: string): string {
  return `$(node -p 'encodeURIComponent(process.argv[1])' -- "$${name}")`;
}

/** The trial's first request. Its key stays a variable. */
export function curlCommand({ run, case: testCase, entry, template }: Replayable): string {
  if (entry.agent)
    throw new InputError(`${entry.name} is an agent, and miscall does not see the requests that it sends.`);
  if (!entry.baseUrl)
    throw new InputError(
      `${entry.name} is served only while miscall runs. Add --base-url for a server that has the model.`,
    );
  const headers = Object.entries({ "content-type": "application/json", ...headersOf(entry) }).map(
    ([name, value]) => `-H ${withVariables(`${name}: ${value}`)}`,
  );
  const names = run.suite.tools.map(({ name }) => name);
  const body = requestText(requestWriter(entry, template.body, names)(testCase));
  const secrets = secretParamsIn(entry.params).map(([, value]) => value);
  const data = `--data-binary @- ${hereDocument(body, secrets)}`;
  return [`curl -sS ${withVariables(urlOf(entry, entry.baseUrl), urlEncoded)}`, ...headers, data].join(" \\\n  ");
}
