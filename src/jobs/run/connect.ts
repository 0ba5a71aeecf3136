import { setMaxListeners } from "node:events";
import { InputError } from "../../core/base/input-error.js";
import { itemAt } from "../../core/base/item-at.js";
import type { Environment } from "../../core/base/secrets.js";
import type { RequestTemplate } from "../../core/domain/run.js";
import type { ModelEntry, Suite } from "../../core/domain/suite.js";
import type { Tool } from "../../core/schema/tools.js";
import { createAsk, type Ask, type Channel } from "../../io/endpoint/client.js";
import { credentialsOf } from "../../io/endpoint/credentials.js";
import { createPace, type Pace, type Wait } from "../../io/endpoint/pace.js";
import { requestTemplate } from "../../io/endpoint/request.js";
import { pacer } from "../../io/endpoint/retry.js";
import { createSender } from "../../io/endpoint/sender.js";
import { createTransport, type Transport } from "../../io/endpoint/transport.js";
import { dispatcherFor } from "../../io/network/proxy.js";
import { runAgent, type RunningAgent } from "./agents.js";
import type { Backends } from "./backends.js";
import { createBudget, type Budget, type Caps } from "./budget.js";
import { healthWatch } from "./health.js";
import { lanesOf, type Lane } from "./lanes.js";

/** What a job needs from whoever starts it. */
export interface Host extends Caps {
  env: Environment;
  /** Announces a long step, and returns the function that is told how far it is, from 0 to 1. */
  begin(step: string): (share: number) => void;
  /** Called when sending starts, with the function that interrupts it. */
  onStart?(interrupt: () => void): void;
  /** Called when a model's host holds its requests up. */
  onWait?(model: string, wait: Wait, cause: "limit" | "fault"): void;
}

export interface Connection {
  /** By the index of the suite's entry. */
  agents: Map<number, RunningAgent>;
  backends?: Backends;
  lanes: Lane[];
  budget: Budget;
  /** The cause, by the name of the suite's entry. */
  givenUp: Record<string, string>;
  /** The names of the entries whose server has said how much it read from its cache. */
  reportCache: Set<string>;
  /** Asks a model, with `template` in every request. `names` are those of the tools in it. */
  asker(entry: number, template: RequestTemplate, names: string[]): Ask;
}

interface OpenChannel extends Channel {
  entry: ModelEntry;
  transport: Transport;
  watch: ReturnType<typeof healthWatch>;
}

/** How long replies that are already paid for may take to arrive after an interrupt. */
const graceMs = 3000;

export function templatesOf(suite: Suite, tools: Tool[]): RequestTemplate[] {
  return suite.models.map((entry) => requestTemplate(entry, tools, suite.system));
}

export function checkModels({ models }: Pick<Suite, "models">): void {
  if (models.length === 0) throw new InputError('No model is named. Add --model ID, or "models" to the suite.');
  const lost = models.find((entry) => !entry.baseUrl && entry.local === undefined && !entry.agent);
  if (lost)
    throw new InputError(
      `The model ${lost.name} has no endpoint. Add --base-url URL, or "endpoint.baseUrl" to the suite.`,
    );
}

/** Hosts meter each model of an account apart, so its entries share one pace. */
function hostPaces({ onWait }: Host): (entry: ModelEntry) => Pace {
  const paces = new Map<string, Pace>();
  return ({ baseUrl, apiKeyEnv, id }) => {
    const key = JSON.stringify([baseUrl, apiKeyEnv, id]);
    const pace = paces.get(key) ?? createPace((wait) => onWait?.(id, wait, "limit"));
    paces.set(key, pace);
    return pace;
  };
}

/** Checks the keys, starts the local models and the agents, and takes it all down again after `use`. */
export async function withConnection<T>(
  suite: Pick<Suite, "models" | "folder" | "functions" | "tools" | "backend">,
  host: Host,
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  checkModels(suite);
  const { models } = suite;
  const agent = models.find((entry) => entry.agent);
  if (agent && host.maxCost !== undefined)
    throw new InputError(
      `miscall cannot foresee what the agent ${agent.name} spends. Use --max-requests in place of --max-cost.`,
    );
  const credentials = models.map((entry) => credentialsOf(entry, host.env));
  const secrets = credentials.flatMap((own) => own.secrets);
  const localNames = new Map(models.flatMap(({ id, local }) => (local === undefined ? [] : [[id, local] as const])));
  const local = localNames.size
    ? await (await import("../../io/local/serve.js")).serveLocalModels(localNames, host)
    : undefined;

  const budget = createBudget(host);
  const lanes = lanesOf(models);
  const givenUp: Record<string, string> = {};
  const closers = models.map(() => new AbortController());
  setMaxListeners(0, ...closers.map(({ signal }) => signal));
  budget.closed.addEventListener("abort", () => closers.forEach((closer) => closer.abort()));
  function giveUp(index: number, cause: string): void {
    givenUp[itemAt(models, index).name] ??= cause;
    itemAt(closers, index).abort();
  }
  const limitsOf = (index: number): Pick<Channel, "pace" | "admit"> => ({
    pace: lanes.find((lane) => lane.entries.includes(index))?.pace ?? pacer(undefined),
    admit: () => !Object.hasOwn(givenUp, itemAt(models, index).name) && budget.admit(),
  });
  const paceOf = hostPaces(host);
  const reportCache = new Set<string>();
  const channels = new Map<number, OpenChannel>();
  async function openChannel(index: number, entry: ModelEntry): Promise<void> {
    const { headers, baseUrl = local?.baseUrl ?? "" } = itemAt(credentials, index);
    const transport = createTransport(await dispatcherFor(new URL(baseUrl), host.env), entry.timeout);
    const send = await createSender(entry, baseUrl, headers, transport);
    channels.set(index, {
      entry,
      watch: healthWatch(),
      transport,
      send,
      hostPace: paceOf(entry),
      reserve: budget.reserverFor(entry),
      onWait: (ms) => host.onWait?.(entry.id, { ms }, "fault"),
      stopped: budget.stopped,
      closed: itemAt(closers, index).signal,
      ...limitsOf(index),
    });
  }

  function asker(index: number, template: RequestTemplate, names: string[]): Ask {
    const channel = channels.get(index);
    if (!channel) throw new RangeError(`The entry ${index} has no endpoint.`);
    const { entry, watch } = channel;
    const send = createAsk(entry, template, names, { ...itemAt(credentials, index), secrets }, channel);
    return async (prompt) => {
      const answer = await send(prompt);
      if (!answer) return undefined;
      const { reply } = answer;
      if (reply.reportsCache) reportCache.add(entry.name);
      const cause = watch(reply);
      const shareAccount = (other: ModelEntry): boolean =>
        reply.severity === "account" && other.baseUrl === entry.baseUrl && other.apiKeyEnv === entry.apiKeyEnv;
      if (cause) for (const [at, other] of models.entries()) if (at === index || shareAccount(other)) giveUp(at, cause);
      return answer;
    };
  }

  const agents = new Map<number, RunningAgent>();
  async function startAll(): Promise<void> {
    for (const [index, entry] of models.entries()) {
      const setting = {
        folder: suite.folder ?? ".",
        functions: suite.functions,
        tools: suite.tools,
        env: host.env,
        giveUp: (cause: string): void => giveUp(index, cause),
        ...limitsOf(index),
      };
      if (entry.agent) agents.set(index, await runAgent(entry.agent, entry, setting));
      else await openChannel(index, entry);
    }
  }

  const backends = suite.backend && (await import("./backends.js")).backendsOf(suite.backend, suite, host.env);

  async function abort(): Promise<void> {
    for (const { transport } of channels.values()) transport.abort();
    backends?.close();
    await Promise.all([...agents.values()].map(({ pool }) => pool.close()));
  }
  host.onStart?.(() => {
    budget.stop("it was interrupted");
    setTimeout(() => void abort(), graceMs).unref();
  });
  try {
    await startAll();
    return await use({ agents, backends, lanes, budget, givenUp, reportCache, asker });
  } finally {
    await abort();
    await local?.close();
  }
}
