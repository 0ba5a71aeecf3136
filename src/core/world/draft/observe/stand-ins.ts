import { createHash } from "node:crypto";
import { groupBy, type NonEmpty } from "../../../base/group-by.js";
import { itemAt } from "../../../base/item-at.js";
import { distinct, type Json } from "../../../base/json.js";
import { isMoment, writtenLike } from "../../../base/moments.js";
import { isIdName, squash, wordsOf } from "../../../base/names.js";
import { definitionOf } from "../../../domain/tool.js";
import { sentences } from "../../stock/texts.js";
import type { World } from "../../world.js";
import { isPerson } from "../meaning.js";
import { canName } from "../records/naming.js";
import { aboutPerson, peopleIn } from "../records/people.js";
import { labelsFor } from "../records/twins.js";
import { choicesFor } from "../values/choices.js";
import { kindsAmong, outlineOf, type Outline, type Seen } from "./outline.js";

// Values that look like those of a log, and are none of them. A logged value is kept only as one of a closed set.

export interface StandIns {
  /** Its values, where a place has a closed set of them that is not personal. */
  closedSet(place: Pick<Outline, "name" | "seen">): Json[] | undefined;
  /** An ID in the form of these. */
  id(logged: Json[], index: number): Json;
  /** A value in the shape of a place, for the row of this index of a record. */
  value(place: Outline, noun: string, index: number): Json;
}

/** A value of a closed set stands in this many different rows and conversations, and the set has no more than so many. */
const closed = { rows: 3, conversations: 2, values: 12, characters: 40 };

/** Even a few values of these say something about someone. */
const isPersonalField = (name: string): boolean =>
  /\b(name|address\d?|street|city|town|zip|post\w*|e?mail|phone|mobile|birth\w*|born|dob|ssn|iban|passport|account|login|user\w*|owner|author|assignee|by|company|employer|diagnos\w+|condition|token|secret|password|key|ip|url)\b/.test(
    wordsOf(name).join(" "),
  ) ||
  isIdName(name) ||
  isPerson(wordsOf(name).join(" "));

/** A word that is written as a name is, or in a script that does not show that, and that the tools and their prompt do not have. */
function hasOwnName(text: string, vocabulary: Set<string>): boolean {
  const names = text.match(/\p{Lu}\p{Ll}+|\p{Lo}+/gu) ?? [];
  return names.some((word) => !vocabulary.has(word.toLowerCase()));
}

function closedSetIn({ name, seen }: Pick<Outline, "name" | "seen">, vocabulary: Set<string>): Json[] | undefined {
  const byValue = groupBy(seen, ({ value }) => JSON.stringify(value)).sort((a, b) => b.length - a.length);
  const isCommon = (own: NonEmpty<Seen>): boolean =>
    new Set(own.map(({ holder, sighting }) => JSON.stringify(holder ?? sighting.values))).size >= closed.rows &&
    new Set(own.map(({ sighting }) => sighting.conversation)).size >= closed.conversations;
  const isShort = ([{ value }]: NonEmpty<Seen>): boolean =>
    typeof value === "string"
      ? value.length <= closed.characters && !/\d{3}|@/.test(value) && !hasOwnName(value, vocabulary)
      : Number.isInteger(value) && Math.abs(value as number) < 20;
  const common = byValue.filter((own) => isCommon(own) && isShort(own));
  const isClosed = byValue.length <= closed.values && 2 * common.flat().length > seen.length;
  return isClosed && !isPersonalField(name) && !canName(name) ? common.map(([{ value }]) => value) : undefined;
}

const digestOf = (seed: string): Buffer => createHash("sha512").update(seed).digest();

/** Each digit and letter becomes another of its sort. The signs between them stay. */
function scrambled(text: string, seed: string): string {
  const bytes = digestOf(seed);
  const isHex = /^[\da-f-]{8,}$/i.test(text);
  return text.slice(0, 64).replace(/[\p{L}\p{N}]/gu, (old, at: number) => {
    const alphabet = /\d/.test(old) ? "123456789" : isHex ? "abcdef" : "bcdfghjkmnpqrstvwxz";
    const next = alphabet.charAt((bytes[at] ?? 0) % alphabet.length);
    return old === old.toLowerCase() ? next : next.toUpperCase();
  });
}

/** A word that a good share of different IDs have is the form's own, as in `gift_card_`. Any other may be someone's name. */
function idInForm(logged: Json[], index: number, person: string): Json {
  const ids = distinct(logged).map(String);
  const wordsIn = (id: string): string[] => id.match(/\p{L}+/gu) ?? [];
  const isOfForm = (word: string): boolean => {
    const count = ids.filter((id) => wordsIn(id).includes(word)).length;
    return (
      count >= 0.2 * ids.length && (count >= 3 || (word.length <= 4 && count === ids.length && /\d/.test(`${ids[0]}`)))
    );
  };
  const forms = groupBy(ids, (id) => wordsIn(id).filter(isOfForm).join()).sort((a, b) => b.length - a.length);
  const [pattern = "10000"] = forms[index % Math.min(3, forms.length)] ?? [];
  const names = person.split(" ").map(squash);
  const isHex = /^[\da-f-]{8,}$/i.test(pattern);
  // The form alone is the seed, so that nothing of the logged ID can be worked back.
  const seed = `${pattern.replace(/\d/g, "0").replace(/\p{L}/gu, "a")} ${ids.length} ${index}`;
  const fresh = isHex
    ? scrambled(pattern, seed)
    : pattern.replace(/\p{L}+|\d+/gu, (part, at: number) =>
        isOfForm(part) ? part : (/^\p{Ll}{3,}$/u.test(part) && names.shift()) || scrambled(part, `${seed} ${at}`),
      );
  return typeof logged[0] === "number" ? Number(fresh) : fresh;
}

const roughly = (number: number): number => Number(number.toPrecision(1));

/** Between the quartiles of what was seen, which are themselves rounded. */
function numberLike(logged: number[], name: string, index: number): number {
  const sorted = logged.toSorted((a, b) => a - b);
  const [low, high] = [0.25, 0.75].map((share) => roughly(itemAt(sorted, Math.floor(share * sorted.length)))) as [
    number,
    number,
  ];
  const share = itemAt([...digestOf(`${name} ${index}`)], 0) / 256;
  const drawn = low + share * (high - low || Math.abs(low) / 2);
  return logged.every(Number.isInteger) ? Math.round(drawn) : Number(drawn.toFixed(2));
}

function textsFor({ name, seen }: Outline, noun: string, index: number, world: World): string[] {
  const person = itemAt(peopleIn(world.locale), index);
  const [ofPerson] = Object.values(aboutPerson(noun, { [name]: "" }, person));
  const labels = canName(name) ? labelsFor(noun, wordsOf(name).join(" ")) : [];
  const setting = { tool: `get_${noun}`, now: world.now, siblings: Object.keys(seen[0]?.holder ?? {}) };
  const { values, isBlind } = choicesFor({ at: "", type: ["string"] }, name, setting);
  const known = [...labels, ...(isBlind ? [] : values)].map(String);
  const start = index % Math.max(1, known.length);
  return [...(typeof ofPerson === "string" ? [ofPerson] : []), ...known.slice(start), ...known.slice(0, start)];
}

export function standInsFor(world: World): StandIns {
  const written = world.system + JSON.stringify(world.tools.map(definitionOf));
  const vocabulary = new Set(written.toLowerCase().match(/\p{L}+/gu));
  const closedSetOf: StandIns["closedSet"] = (place) => closedSetIn(place, vocabulary);

  function plainValue(place: Outline, noun: string, index: number): Json {
    const { name, seen } = place;
    const logged = seen.map(({ value }) => value);
    const [first = null] = logged;
    const set = closedSetOf(place);
    if (set) return itemAt(set, index % set.length);
    if (first === null || logged.every((value) => value === "")) return first;
    if (typeof first === "boolean") return 2 * logged.filter(Boolean).length > logged.length;
    const person = itemAt(peopleIn(world.locale), index);
    if (isIdName(name) || (typeof first === "number" && isPersonalField(name))) return idInForm(logged, index, person);
    if (typeof first === "number")
      return numberLike(
        logged.filter((value) => typeof value === "number"),
        name,
        index,
      );
    if (isMoment(first)) {
      const middle = itemAt(logged.filter(isMoment).sort(), logged.filter(isMoment).length >> 1);
      // Only the year is kept, and of a birthday not even that.
      const year = isPersonalField(name) ? 1970 + 7 * index : Number(middle.slice(0, 4));
      return writtenLike(first, Date.UTC(year, 2 + index, 3 + 4 * index, 9 + index));
    }
    const text = `${logged.find((value) => value !== "") as string}`;
    const isCode = /\d/.test(text) && !/\s|@/.test(text);

    const isFresh = (own: string): boolean => !logged.some((value) => squash(`${value as string}`) === squash(own));
    const known =
      isCode && !/phone|mobile|url/i.test(name) ? undefined : textsFor(place, noun, index, world).find(isFresh);
    return (
      known ??
      (/\s/.test(text) && text.length > 40
        ? itemAt(sentences(), index % sentences().length)
        : scrambled(text, `${name} ${index}`))
    );
  }

  function value(place: Outline, noun: string, index: number): Json {
    const { is, item } = place;
    if (is === "plain") return plainValue(place, noun, index);
    if (is === "object") {
      const { fields } = outlineOf(
        itemAt(kindsAmong(place.seen), index % kindsAmong(place.seen).length),
        place.path,
        place.name,
      );
      const shown = [...fields].filter(([key]) => place.fields.has(key)).slice(0, 40);
      return Object.fromEntries(shown.map(([key, inner]) => [key, value(inner, noun, index)]));
    }
    const items = item && item.seen.length > 0 ? [value(item, noun, index)] : [];
    const keys = item?.seen.map(({ key = "" }) => key) ?? [];
    return is === "list"
      ? items
      : Object.fromEntries(items.map((own) => [`${idInForm(keys, index, "") as string}`, own]));
  }

  return {
    closedSet: closedSetOf,
    id: (logged, index) => idInForm(logged, index, itemAt(peopleIn(world.locale), index)),
    value,
  };
}
