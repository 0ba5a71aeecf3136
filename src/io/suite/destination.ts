import { InputError } from "../../core/base/input-error.js";
import { secretParamsIn } from "../../core/base/secrets.js";
import type { ProtocolName } from "../../core/domain/suite.js";
import { cleanBaseUrl } from "./base-url.js";
import type { SuiteFile, WrittenModel } from "./format.js";
import type { ModelOverrides } from "./models.js";

type Endpoint = NonNullable<SuiteFile["endpoint"]>;

export interface Destination extends Pick<Endpoint, "baseUrl" | "apiKeyEnv" | "headers"> {
  /** The suite's `endpoint`, if that is about this URL. */
  inherited: Endpoint;
}

/** Where a protocol is spoken unless the suite names another place. Chat completions are spoken everywhere. */
const makersUrls: Partial<Record<ProtocolName, string>> = {
  responses: "https://api.openai.com/v1",
  messages: "https://api.anthropic.com/v1",
  gemini: "https://generativelanguage.googleapis.com/v1beta",
};

/** The variable that a maker's own SDK reads its key from. No other host gets that key unasked. */
function usualKeyAt(baseUrl: string | undefined, protocol: ProtocolName): string | undefined {
  const isAt = (maker: ProtocolName): boolean =>
    baseUrl !== undefined && new URL(baseUrl).origin === new URL(makersUrls[maker] ?? "").origin;
  if (isAt("responses")) return "OPENAI_API_KEY";
  if (protocol === "messages" && isAt(protocol)) return "ANTHROPIC_API_KEY";
  return protocol === "gemini" && isAt(protocol) ? "GEMINI_API_KEY" : undefined;
}

/** Where a model's requests go. A key and headers go only to the URL that they were named for. */
export function destinationOf(
  model: WrittenModel,
  file: Endpoint,
  given: ModelOverrides,
  protocol: ProtocolName,
): Destination {
  if (model.id.startsWith("local:")) return { inherited: {} };
  const [own, shared, commanded] = [model, file, given].map(
    ({ baseUrl }) => baseUrl && cleanBaseUrl(baseUrl, protocol),
  );
  const baseUrl = own ?? commanded ?? shared ?? makersUrls[protocol];
  const makerOf = (named: ProtocolName | undefined): string | undefined => named && makersUrls[named];

  const inherited = baseUrl === (shared ?? makerOf(file.protocol) ?? commanded) ? file : {};
  const isModelsOwn = baseUrl === (own ?? shared ?? makerOf(model.protocol ?? file.protocol) ?? commanded);
  const isCommanded = baseUrl === (commanded ?? shared ?? makerOf(given.protocol ?? file.protocol));
  if (!isModelsOwn && secretParamsIn(model.params ?? {}).length > 0)
    throw new InputError(`"params" of ${model.id} holds a key, which goes to no other base URL.`);
  const keys = [isModelsOwn && model.apiKeyEnv, isCommanded && given.apiKeyEnv, inherited.apiKeyEnv];
  return {
    baseUrl,
    apiKeyEnv: keys.find(Boolean) || usualKeyAt(baseUrl, protocol),
    headers: { ...inherited.headers, ...(isModelsOwn && model.headers) },
    inherited,
  };
}
