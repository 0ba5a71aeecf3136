import { equal, type Json } from "../../base/json.js";
import { allowedValues } from "../../schema/schema.js";
import type { Parameter } from "../../world/world.js";
import { sameMoment, secondsOf } from "./same-moment.js";

/** Where the value stands. It decides whether letter case and trailing zeros matter. */
type Place = Pick<Parameter, "shapes" | "caseSensitive" | "isAmount">;

const caselessText = /^([^\s@]+@[^\s@]+|#?[\da-f]{6}[\da-f-]*)$/i;

function isCaseSensitive(text: string, { shapes, caseSensitive = false }: Place): boolean {
  return shapes.some(allowedValues) || (!caselessText.test(text) && (caseSensitive || text.includes("/")));
}

const tidied = (text: string): string => text.normalize().trim().replace(/\s+/g, " ");

/**
 * Whether two values are the same. Every sign and digit counts: `>` is not `<`, and 1.10 is not 1.1 in a version. One
 * instant may be written in two zones, and one duration in two units.
 */
export function sameValue(asked: Json, given: Json, place: Place = { shapes: [] }): boolean {
  if (equal(asked, given)) return true;
  if (typeof asked === "object" || typeof given === "object") return false;
  const [a, b] = [tidied(String(asked)), tidied(String(given))];
  if (a === b) return true;
  if (typeof asked !== "string" || typeof given !== "string" || place.isAmount) {
    const isDecimal = (text: string): boolean => /^-?\d{1,15}(\.\d+)?$/.test(text);
    if (isDecimal(a) && isDecimal(b)) return Number(a) === Number(b);
  }
  const isSameMoment = sameMoment(a, b);
  if (isSameMoment !== undefined) return isSameMoment;
  if (/^P[\dT]/.test(a) && secondsOf(a) !== undefined) return secondsOf(a) === secondsOf(b);
  return !isCaseSensitive(a, place) && a.toLowerCase() === b.toLowerCase();
}

/** Without letter case, and without what only joins words: "US East 1" and `us-east-1` come out alike. Signs stay. */
export function looseForm(text: string): string {
  return tidied(text)
    .toLowerCase()
    .replace(/(?<=[\p{L}\p{N}])[ _-]+(?=[\p{L}\p{N}])/gu, "");
}

function isCodeFor(name: string, code: string): boolean {
  if (!/^[a-z]{2,3}$/i.test(code)) return false;
  const types = code.length === 2 ? (["region", "language"] as const) : (["currency", "language"] as const);
  const nameOf = (type: Intl.DisplayNamesType): string | undefined =>
    new Intl.DisplayNames("en", { type }).of(type === "language" ? code : code.toUpperCase());
  return types.some((type) => nameOf(type)?.toLowerCase() === name.toLowerCase());
}

/**
 * Whether a text has only been put into the form that a tool wants: a relative path made absolute, a branch given its
 * `refs/heads/`, a host its scheme, a country its code. A part of what was asked, such as a parent folder, is not that.
 */
export function isOtherFormOf(asked: Json, given: Json): boolean {
  if (typeof asked !== "string" || typeof given !== "string") return false;
  const bare = (text: string): string =>
    text.replace(/^([.~]\/|#|@|refs\/heads\/|heads\/|https?:\/\/|file:\/\/)|(?<=.)\/$/g, "");
  const [short, long] = [bare(asked), bare(given)];
  const isMadeAbsolute =
    !/^([/\\]|\w+:)/.test(asked) && /^([/\\]|\w:)/.test(given) && long.replaceAll("\\", "/").endsWith(`/${short}`);
  const isPhoneNumber = /^\+[\d ().-]{7,}$/.test(asked) && asked.replace(/\D/g, "") === given.replace(/\D/g, "");
  return (
    (short !== "" && short === long) ||
    isMadeAbsolute ||
    isPhoneNumber ||
    isCodeFor(asked, given) ||
    isCodeFor(given, asked)
  );
}
