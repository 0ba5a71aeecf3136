import { createParser } from "eventsource-parser";
import { isObject, oversize, parseJson, type JsonObject } from "../../../core/base/json.js";

export function isStream(body: string): boolean {
  return /^\s*(data:|event:|error:|id:|retry:|:)/.test(body.slice(0, 200));
}

export const brokenOff = { error: { message: "the stream broke off" } };
const unreadable = { error: { message: "the stream holds an event that cannot be read" } };

export interface StreamEvent {
  value: JsonObject;
  /** As it came, with every digit. */
  text: string;
}

/** The events up to any `[DONE]`. One that cannot be read comes as an error. */
export function eventsIn(body: string): { events: StreamEvent[]; saysDone: boolean } {
  const texts: string[] = [];
  createParser({
    onEvent: ({ data }) => texts.push(data.trim()),
    // llama.cpp sends its errors in a field of their own.
    onError({ field, value = "" }) {
      if (field === "error") texts.push(`{"error":${value}}`);
    },
  }).feed(`${body}\n\n`);
  const doneAt = texts.indexOf("[DONE]");
  const events = (doneAt < 0 ? texts : texts.slice(0, doneAt)).filter(Boolean).map((text) => {
    const value = parseJson(text);
    return { text, value: isObject(value) && !oversize(value) ? value : unreadable };
  });
  return { events, saysDone: doneAt >= 0 };
}
