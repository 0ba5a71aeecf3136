import { isSecretHeader, withVariables, type Environment } from "../../core/base/secrets.js";
import type { ModelEntry } from "../../core/domain/suite.js";

/** An entry's own headers, with `${VARIABLE}` where a secret goes. */
export function headersOf({ apiKeyEnv, headers, strict, baseUrl = "" }: ModelEntry): Record<string, string> {
  return {
    ...(apiKeyEnv && { authorization: `Bearer \${${apiKeyEnv}}` }),
    // Without it, OpenRouter takes `strict` off for Claude.
    ...(strict === "anthropic" &&
      baseUrl.includes("openrouter.ai") && { "x-anthropic-beta": "structured-outputs-2025-11-13" }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/** The headers to send, and the secrets in them. Another variable, such as a region, may well stand in a right call. */
export function credentialsOf(
  entry: ModelEntry,
  env: Environment,
): { headers: Record<string, string>; secrets: string[] } {
  const secrets: string[] = [];
  const filled = Object.entries(headersOf(entry)).map(([name, value]) =>
    withVariables({ [name]: value }, env, `The model ${entry.name}`, isSecretHeader(name) ? secrets : []),
  );
  return { headers: Object.assign({}, ...filled) as Record<string, string>, secrets };
}
