import { InputError } from "../../core/base/input-error.js";
import type { ProtocolName } from "../../core/domain/suite.js";

/** Anthropic's and Google's SDKs take a base URL without the version, so people write it that way. */
const versionAddedBySdk: Partial<Record<ProtocolName, string>> = { messages: "/v1", gemini: "/v1beta" };

/** Where a protocol is spoken unless the suite names another place. Chat completions are spoken everywhere. */
export const makersUrls: Partial<Record<ProtocolName, string>> = {
  responses: "https://api.openai.com/v1",
  messages: "https://api.anthropic.com/v1",
  gemini: "https://generativelanguage.googleapis.com/v1beta",
};

/** The variable that a maker's own SDK reads its key from. No other host gets that key unasked. */
export function usualKeyAt(baseUrl: string | undefined, protocol: ProtocolName): string | undefined {
  const isAt = (maker: ProtocolName): boolean =>
    baseUrl !== undefined && new URL(baseUrl).origin === new URL(makersUrls[maker] ?? "").origin;
  if (isAt("responses")) return "OPENAI_API_KEY";
  if (protocol === "messages" && isAt(protocol)) return "ANTHROPIC_API_KEY";
  return protocol === "gemini" && isAt(protocol) ? "GEMINI_API_KEY" : undefined;
}

export function cleanBaseUrl(written: string, protocol?: ProtocolName): string {
  const url = URL.canParse(written.trim()) ? new URL(written.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(
      `the base URL "${written}" must start with http:// or https://, as in http://localhost:11434/v1.`,
    );
  }
  if (url.username || url.password || [...url.searchParams.keys()].some((key) => /key|token|secret/i.test(key))) {
    throw new InputError(
      `the base URL for ${url.host} holds a secret. Name its variable with apiKeyEnv or --api-key-env.`,
    );
  }
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages)$/, "");
  const version = /\/v\d/.test(path) ? "" : ((protocol && versionAddedBySdk[protocol]) ?? "");
  return url.origin + path + version + url.search;
}
