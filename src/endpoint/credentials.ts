import type { ModelEntry } from "../domain/suite.js";
import { InputError } from "../schema/input-error.js";

export type Environment = Record<string, string | undefined>;

const variable = /\$\{(\w+)\}/g;

function secretOf(name: string, env: Environment, user: string): string {
  const value = env[name]?.trim();
  if (!value) throw new InputError(`The environment variable ${name} is not set. ${user} needs it.`);
  if (/[^\x20-\x7e]/.test(value))
    throw new InputError(`The environment variable ${name} holds a line break or a character that is not ASCII.`);
  return value;
}

/** Fills each `${VARIABLE}` in, and adds what it put there to `secrets`. */
export function withVariables(
  values: Record<string, string>,
  env: Environment,
  user: string,
  secrets: string[] = [],
): Record<string, string> {
  const fill = (_: string, name: string): string => {
    secrets.push(secretOf(name, env, user));
    return secretOf(name, env, user);
  };
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value.replace(variable, fill)]));
}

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

/** Takes secrets out of a text, as they stand and as JSON or a URL would write them. */
export function redactor(secrets: string[]): (text: string) => string {
  const forms = secrets.flatMap((secret) => {
    const json = JSON.stringify(secret).slice(1, -1);
    return [json.replaceAll("/", "\\/"), json, secret, encodeURIComponent(secret)];
  });
  const distinct = [...new Set(forms)];
  return (text) => distinct.reduce((clean, form) => clean.replaceAll(form, "[redacted]"), text);
}

export function isSecretHeader(name: string): boolean {
  return /auth|(key|token)(?![a-z])|secret|cookie|password|credential/i.test(name);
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
