import { InputError } from "../../core/base/input-error.js";
import type { ProtocolName } from "../../core/domain/suite.js";

/** Anthropic's and Google's SDKs take a base URL without the version, so people write it that way. */
const versionAddedBySdk: Partial<Record<ProtocolName, string>> = { messages: "/v1", gemini: "/v1beta" };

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
