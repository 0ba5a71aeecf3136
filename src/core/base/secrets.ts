import { InputError } from "./input-error.js";
import type { JsonObject } from "./json.js";
import { leavesOf, nameAt } from "./pointer.js";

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

/** A key in a query has no one name: Azure Functions call it `code`, and signed URLs `sig`. So its looks count too. */
export function isSecretQuery(name: string, value: string): boolean {
  const isNamedSo = /key|token|secret|auth|pass|pwd|cred|jwt|session|^code$|^sig/i.test(name);
  const looksRandom = /[A-Za-z\d]{16}|(?=[a-z]*[A-Z\d])[A-Za-z\d]{12}/.test(value);
  return value !== "" && (isNamedSo || looksRandom);
}

/** Fills each `${VARIABLE}` of a URL's query in, and adds those that are keys to `secrets`. */
export function urlWithVariables(url: string, env: Environment, user: string, secrets: string[]): string {
  return url.replace(/(?<=[?&])([^=&]*)=[^&]*/g, (pair, key: string) =>
    pair.replace(variable, (_, name: string) => {
      const value = secretOf(name, env, user);
      if (isSecretQuery(key, value) || isSecretQuery(name, value)) secrets.push(value);
      return encodeURIComponent(value);
    }),
  );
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

const secretName =
  /(^|[_-])(key|token|secret|password|credentials?|authorization)$|[a-z](Key|Token|Secret|Password)$|^apikey$/;
/** These end as a secret's name does, and are none. */
const openName = /(cache|idempotency|sort|routing|eos|bos|pad|stop|end|start)[_-]?(key|token)$/i;
const secretValue = /^(Bearer |sk-|AIza)[\w.-]{16}|^(Bearer )?\$\{\w+\}$/;

/** The texts in a request's fields that are keys, by their names or by their looks, or that name a variable. */
export function secretParamsIn(params: JsonObject): [path: string, value: string][] {
  return leavesOf(params).flatMap(([path, value]): [string, string][] => {
    const name = nameAt(path);
    const isNamedSo = [name, name.toLowerCase()].some((form) => secretName.test(form)) && !openName.test(name);
    return typeof value === "string" && value !== "" && (isNamedSo || secretValue.test(value)) ? [[path, value]] : [];
  });
}

/** miscall does not know which of the environment's keys the user's own code uses, and an error may quote one. */
export function secretsIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    isSecretHeader(name) && value && value.length >= 12 ? [value] : [],
  );
}
