import type { JsonObject } from "../../core/base/json.js";
import type { ModelEntry } from "../../core/domain/suite.js";
import { requestBytes } from "./request-bytes.js";
import { NoResponse, sdkFetch } from "./sdk-fetch.js";
import type { Send } from "./sender.js";
import type { Transport } from "./transport.js";

export async function throughSdk(
  entry: ModelEntry,
  baseUrl: string,
  own: Record<string, string>,
  transport: Transport,
): Promise<Send> {
  const { OpenAI, APIError } = await import("openai");
  const { origin, pathname, searchParams, hostname } = new URL(baseUrl);
  // The SDK adds headers from the environment, such as OPENAI_ORG_ID. They are meant for OpenAI alone.
  const takesSdkHeaders = hostname === "api.openai.com";
  const { fetch, exchangeOf } = sdkFetch(transport, (proposed) =>
    takesSdkHeaders
      ? Object.fromEntries(proposed)
      : { ...own, ...Object.fromEntries([...proposed].filter(([name]) => name.startsWith("x-miscall-"))) },
  );
  const client = new OpenAI({
    baseURL: origin + pathname,
    apiKey: "unused",
    defaultHeaders: takesSdkHeaders ? { authorization: null, ...own } : undefined,
    defaultQuery: Object.fromEntries(searchParams),
    // The SDK would retry without reading the body, and so erase a model's fault that comes as an error.
    maxRetries: 0,
    logLevel: "off",
    fetch,
  });
  const resource = entry.protocol === "responses" ? client.responses : client.chat.completions;

  return async (body, labels) => {
    const create = resource.create as (params: JsonObject, options: object) => ReturnType<typeof client.post>;
    const headers = await create
      .call(resource, body, { body: requestBytes(body), headers: labels })
      .asResponse()
      .then(
        (response) => response.headers,
        (error: unknown) => {
          if (error instanceof APIError && error.cause instanceof NoResponse) return error.cause.reply;
          if (error instanceof APIError && error.headers) return error.headers as Headers;
          throw error;
        },
      );
    const result = headers instanceof Headers ? exchangeOf(headers) : headers;
    if (!result) throw new Error("The OpenAI SDK gave a response that it was not given.");
    return result;
  };
}
