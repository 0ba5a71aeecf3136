import { itemAt } from "../../base/item-at.js";
import type { Json } from "../../base/json.js";
import { allowedValues, type Assertions, type Schema } from "../../schema/schema.js";
import { isNumeric, mainType } from "../../schema/shapes.js";
import { statedBounds, statedRange } from "./stated-bounds.js";
import { sentencesOf } from "./words.js";

// What a description says, read with patterns. They would sooner miss a statement than misread one.

/** One value: a text in quotes or backticks, or a bare word. */
const token = String.raw`(?:"[^"\n]{1,60}"|'[^'\n]{1,60}'|\x60[^\x60\n]{1,60}\x60|[\w$@/+#][\w@/+#:.-]*)`;
/** Values with commas, "or" or "|" between them. */
const list = String.raw`${token}(?:(?:\s*,\s*(?:or\s+|and\s+)?|\s+or\s+|\s*\|\s*)${token})*`;

/** As much of a description as the patterns are tried on. */
export function textOf(shape: Schema): string {
  return (shape.description ?? "").slice(0, 2000);
}

function tokensIn(text: string): string[] {
  const found = text.match(new RegExp(token, "g")) ?? [];
  return found.filter((word) => word !== "or" && word !== "and").map(withoutPunctuation);
}

/** Takes off the quotes round a token, or the full stop or colon after a bare word. */
function withoutPunctuation(word: string): string {
  return word.replace(/^(["'`])(.*)\1$|[.:]+$/, "$2");
}

/** In the type that the shape has, where the text can be read so. */
export function typed(text: string, shape: Schema): Json {
  if (isNumeric(shape) && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  return mainType(shape) === "boolean" && /^(true|false)$/i.test(text) ? /true/i.test(text) : text;
}

const exampleList = new RegExp(
  String.raw`(?:\b(?:z\. ?B\.|p\. ?ej\.|par ex(?:\.|emple)|e\.g\.?|eg\.|for example|such as|examples?:|examples of (?:\w+ ){1,3}are)|例[:：]|예:)[,:]?\s*\[?(${list})(?=\s*(?:$|[.,;)\]\n]|is better))`,
  "gi",
);

/** "It cannot be a vague name, such as 'other'" shows what not to send. */
const endsInProhibition = /\b(cannot|must not|never|do not|avoid)\b[^.;:(]*$/i;

/** Far into a description, an example in brackets illustrates that sentence, and is no value of the parameter. */
function isInAside(text: string, at: number): boolean {
  return text[at - 1] === "(" && sentencesOf(text.slice(0, at)).length > 2;
}

export function statedExamples(shape: Schema): Json[] {
  const text = textOf(shape);
  const tokens = [...text.matchAll(exampleList)]
    .filter((match) => !endsInProhibition.test(text.slice(0, match.index)) && !isInAside(text, match.index))
    .flatMap((match) => tokensIn(itemAt(match, 1)));
  return tokens.filter((example) => example !== "etc").map((example) => typed(example, shape));
}

const quoted = String.raw`(?:"[^"\n]{1,40}"|'[^'\n]{1,40}'|\x60[^\x60\n]{1,40}\x60)`;
const choiceList = new RegExp(
  String.raw`\b(?:(?:available|possible|supported|valid) \w+(?: are| include| is)?|(?:can|must) be|only \w+ (?:\w+ ){0,5}is):? (${quoted}(?:(?:,| or| and|, or|, and) ${quoted})*)`,
  "i",
);

const bareChoiceList = new RegExp(
  String.raw`\b(?:available|possible|supported|valid) \w+ (?:are|include):? (${list})\.`,
  "i",
);
/** "Format: '2025-01-01'". */
const shownForm = /\bformat: ["'`]([^"'`\n]*\d\d[^"'`\n]*)["'`]/i;

/** Values that a description offers, whether or not it allows others: "Available fields are 'name' and 'date'". */
export function quotedChoices(shape: Schema): Json[] {
  const text = textOf(shape);
  const listed = (choiceList.exec(text) ?? bareChoiceList.exec(text))?.[1];
  return (listed === undefined ? (shownForm.exec(text)?.slice(1) ?? []) : tokensIn(listed)).map((own) =>
    typed(own, shape),
  );
}

/** An example of several words with no quotes round it: "e.g. San Francisco, CA". */
export function namedExamples(shape: Schema): string[] {
  return /\be\.g\.?,? ([A-Z][a-z]+(?: [A-Z][a-z]+)+(?:, [A-Z]{2}\b)?)/.exec(textOf(shape))?.slice(1) ?? [];
}

const defaultValue = new RegExp(String.raw`\bdefaults?(?: value)?(?: to| is|:| =)\s*(${token})`, "i");

export function statedDefault(shape: Schema): Json | undefined {
  if (shape.default !== undefined) return shape.default;
  const [text] = tokensIn(defaultValue.exec(textOf(shape))?.[1] ?? "");
  return text === undefined ? undefined : typed(text, shape);
}

const setIntroductions = [
  String.raw`\b(?:one of|either|(?:valid|allowed|possible|supported|accepted) (?:values|options)(?: are)?|options(?: are)?:):?\s*[[(]?(${list})[\])]?`,
  String.raw`(?:\b(?:must|can) be|:)\s+(${token}(?:\s*,\s*${token})*,?\s+or\s+${token})`,
  // Two words in brackets, as in "(username or organization)", are kinds of value more often than values.
  String.raw`\((${token}(?:\s*,\s*${token})+(?:,?\s+or\s+|\s*,\s*)${token})\)`,
].map((source) => new RegExp(String.raw`${source}\s*(?:$|\.(?:\s|$)|;|\n)`, "i"));

const hintOfOpenSet = /e\.g|\beg\b|example|such as|\blike\b|\betc\b|\.\.\.|…|includ|common|separated|format/i;
/** In a list, these words speak of the parameter, and are not its values. */
const wordAboutParameter = /^(optional|required|id|name|url|path|this|\w+_id)$/i;

/** A closed set of values. One that is offered as examples, or trails off, is not closed. */
function statedValues(shape: Schema): Json[] | undefined {
  for (const sentence of sentencesOf(textOf(shape))) {
    if (hintOfOpenSet.test(sentence)) continue;
    // "The name of a place, one of city, district or county" lists kinds of value.
    if (/\bname of\b/i.test(sentence) && !/["'`]/.test(sentence)) continue;
    for (const introduction of setIntroductions) {
      const values = [...new Set(tokensIn(introduction.exec(sentence)?.[1] ?? ""))];
      if (values.length > 1 && !values.some((value) => wordAboutParameter.test(value))) {
        return values.map((value) => typed(value, shape));
      }
    }
  }
  return undefined;
}

function statedFormat(text: string): string | undefined {
  const mayAllowOtherForms = /\b(or|also|special)\b|separated/i.test(text) || text.length > 160;
  if (mayAllowOtherForms) return undefined;
  if (/YYYY-MM-DD(?![T ]?HH)/i.test(text)) return "date";
  if (/YYYY-MM-DDTHH:MM:SSZ|RFC ?3339/i.test(text)) return "date-time";
  return /^(the )?(\w+'s )?e-?mail address\b(?!es)/i.test(text) ? "email" : undefined;
}

const countsItems = (textAfter: string): boolean => !/^ ?(char|bytes|px|[kmg]b)/i.test(textAfter);
const countsCharacters = (textAfter: string): boolean => textAfter.startsWith(" char");

/** The constraints that a description states, whether or not the schema has them too. */
export function statedConstraints(name: string, shape: Schema): Assertions {
  const text = textOf(shape);
  const type = mainType(shape);
  const stated: Assertions = {};
  if (isNumeric(shape)) [stated.minimum, stated.maximum] = statedRange(name, text);
  if (type === "array") [stated.minItems, stated.maxItems] = statedBounds(text, countsItems);
  if (type === "string") {
    [stated.minLength, stated.maxLength] = statedBounds(text, countsCharacters);
    stated.format = statedFormat(text);
    stated.enum = /\balso (accept|take|allow)/i.test(text) ? undefined : statedValues(shape);
  }
  return Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined));
}

/** What a description states and the schema does not. */
export function unstatedConstraints(name: string, shape: Schema): Assertions {
  if (allowedValues(shape)) return {};
  // A schema may have the same constraint under another keyword.
  const inSchema: Record<string, unknown> = {
    ...shape,
    minimum: shape.minimum ?? shape.exclusiveMinimum,
    maximum: shape.maximum ?? shape.exclusiveMaximum,
    format: shape.format ?? shape.pattern,
    enum: shape.pattern ?? shape.format,
  };
  const stated = Object.entries(statedConstraints(name, shape));
  return Object.fromEntries(stated.filter(([keyword]) => inSchema[keyword] === undefined));
}
