/** What logs and exporters put where they have left text out. */
const cutMark =
  /\[(\.\.\.|…)? ?(\d+ \w+ )?(truncated|omitted|redacted|masked|filtered)\b|[(<](\w+ )?(truncated|redacted)\b|(\.\.\.|…) ?(\d+ \w+ )?truncated|truncated (output|due to|by)|litellm_truncated|redacted-by-litellm|__REDACTED__|<persisted-output>|content cleared\]|<not specified>/i;

/** Every mark has one of these, which are far quicker to look for. */
const cutWords = /truncat|omitted|redacted|masked|filtered|persisted-|cleared\]|not specified>/i;

export function hasCutMark(text: string): boolean {
  return (cutWords.test(text) && cutMark.test(text)) || text.endsWith("...") || text.endsWith("…");
}
