import { singular, wordsOf } from "../../../base/names.js";
import type { Schema } from "../../../schema/schema.js";
import { isMereWrapper } from "../meaning.js";
import { nounOf } from "../purpose.js";
import { isReadingVerb, verbOf } from "../words.js";

/** Where a parameter stands. A bare `name` or `path` takes its meaning from that. */
export interface Setting {
  tool?: string;
  /** The name of the object that holds it. */
  holder?: string;
  /** The names of the parameters beside it. */
  siblings?: string[];
  now?: string;
}

/** What a parameter is for, in the forms that the tables of values are matched against. */
export interface Field {
  /** The words of its name, after those of what it belongs to where the name says too little: "bucket name". */
  subject: string;
  description: string;
  /** The words of its tool's name. */
  tool: string;
  /** The words of the names beside it. */
  beside: string;
  /** It is the end of a span, not the start. */
  isLate: boolean;
  /** A moment in it lies in the past, as that of a payment or of a search's filter does. */
  looksBack: boolean;
  now?: string;
}

const saysTooLittle = /^((new|old) )?(names?|ids?|keys?|type|source|destination|target|src|dest|from|to|title|path)$/;
const describesOwner = [
  /\b(?:name|id|key|title)s? (?:of|for) (?:the |an? |this )?(?:new |current )?(\w+)/i,
  /^(?:optional |the |an? |new |current )*(\w+)(?:'s)? (?:name|id|key|title)\b/i,
];
const pastWords = /\b(since|created|updated|modified|published|paid|closed|last|birth|birthday|born|sent|issued)\b/;

/** A search for these is about what is still to come. */
const looksAhead = /\b(slot|availab|free|flight|trip|forecast|upcoming|appointment|room)/;

function ownerOf(description: string, { tool = "", holder = "" }: Setting): string {
  const described = describesOwner.map((pattern) => pattern.exec(description)?.[1]).find(Boolean);
  const [ofHolder, ofTool] = [isMereWrapper(holder) ? undefined : wordsOf(holder).at(-1), nounOf({ name: tool })];
  return singular(described?.toLowerCase() ?? ofHolder ?? ofTool ?? "");
}

export function fieldOf(name: string, shape: Schema, setting: Setting): Field {
  const own = wordsOf(name).join(" ");
  const description = (shape.description ?? "").slice(0, 400);
  return {
    subject: saysTooLittle.test(own) ? `${ownerOf(description, setting)} ${own}`.trim() : own,
    description,
    now: setting.now,
    tool: wordsOf(setting.tool ?? "").join(" "),
    beside: (setting.siblings ?? []).flatMap(wordsOf).join(" "),
    isLate: /\b(end|ends|until|to|due|deadline|expires?|before|max|target|by)\b/.test(own),
    looksBack:
      pastWords.test(own) ||
      /analytics|history/i.test(setting.tool ?? "") ||
      (isReadingVerb(verbOf(setting.tool ?? "") ?? "") && !looksAhead.test(wordsOf(setting.tool ?? "").join(" "))),
  };
}
