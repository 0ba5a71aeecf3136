import { isObject, parseJson, type Json } from "../base/json.js";
import { isIdName } from "./meaning.js";

/** How a call went, by what it returned. A `retryable` error is one that says it will pass. */
export type ResultStatus = "succeeded" | "failed" | "retryable";

const willPass =
  /try again|retry|temporar|transient|time[d ]*out|unavailable|overloaded|rate.?limit|too many requests|\b(429|50[234])\b|erneut|réessay|de nuevo|再試行|重试/i;

function isError(text: string): boolean {
  const value = parseJson(text);
  if (!isObject(value)) return /^\W*(error\b|\w*(error|exception)\s*[:(]|failed\s*(:|to\b))/i.test(text);
  const isFilled = (part: Json | undefined): boolean => Boolean(part) && !/^(\[\]|\{\})$/.test(JSON.stringify(part));
  if (isFilled(value.error ?? value.errors ?? value.isError ?? value.is_error) || (value.ok ?? value.success) === false)
    return true;
  // A record may have a status of its own, such as that of a job that failed. An error has little but its message.
  const isBare = Object.keys(value).length <= 4 && !Object.keys(value).some(isIdName);
  return (
    isBare &&
    /^(error|[45]\d\d)$/i.test(
      String(JSON.stringify(value.status ?? value.statusCode ?? value.code)).replaceAll('"', ""),
    )
  );
}

export function statusOf(result: string): ResultStatus {
  if (!isError(result)) return "succeeded";
  const isRuledOut = /(not|n't|never) (retry|try again)|"retr\w*": ?false/i.test(result);
  return willPass.test(result) && !isRuledOut ? "retryable" : "failed";
}
