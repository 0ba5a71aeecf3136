import { isObject, parseJson, type Json } from "../base/json.js";

/** How a call went, by what it returned. A `retryable` error is one that says it will pass. */
export type ResultStatus = "succeeded" | "failed" | "retryable";

const willPass =
  /try again|retry|temporar|transient|time[d ]*out|unavailable|overloaded|rate.?limit|too many requests|\b(429|50[234])\b|erneut|réessay|de nuevo|再試行|重试/i;

function isError(text: string): boolean {
  const value = parseJson(text);
  if (!isObject(value)) return /^\W*(\w*(error|exception)|failed)\s*[:(\d]/i.test(text);
  const isFilled = (part: Json | undefined): boolean => Boolean(part) && !/^(\[\]|\{\})$/.test(JSON.stringify(part));
  return (
    isFilled(value.error ?? value.errors ?? value.isError ?? value.is_error) || (value.ok ?? value.success) === false
  );
}

export function statusOf(result: string): ResultStatus {
  if (!isError(result)) return "succeeded";
  const isRuledOut = /(not|n't|never) (retry|try again)|"retr\w*": ?false/i.test(result);
  return willPass.test(result) && !isRuledOut ? "retryable" : "failed";
}
