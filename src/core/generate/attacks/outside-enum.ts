import { equal, type Json } from "../../base/json.js";
import { squash } from "../../base/names.js";
import { keysOf } from "../../base/pointer.js";
import { allowedValues } from "../../schema/schema.js";
import { shapesAt } from "../../schema/shapes.js";
import type { Strategy } from "../strategy.js";

/** Values of the same sort as an enum's, found by the parameter's name. None is another word for a usual member. */
const relatives: [RegExp, string[]][] = [
  [/region|zone|location/i, ["ap-south-1", "sa-east-1", "af-south-1", "mars"]],
  [/currency/i, ["CHF", "JPY", "BRL", "BTC"]],
  [/lang|locale/i, ["Icelandic", "Swahili"]],
  [/colou?r/i, ["turquoise", "ochre"]],
  [/format|ext/i, ["tiff", "docx", "parquet"]],
  [/status|state/i, ["postponed", "escalated"]],
  [/sort|order|direction/i, ["random", "shuffled"]],
  [/method|payment/i, ["barter", "voucher"]],
  [/role/i, ["auditor", "sponsor"]],
  [/channel|medium/i, ["WhatsApp", "fax"]],
  [/specialt/i, ["cardiology", "orthopedics"]],
  [/reason/i, ["too expensive", "takes too long"]],
  [/(visit|appointment|service).?type/i, ["house call"]],
];

/** The members that one of those could fairly be taken for. It is then no outsider. */
const readings = new Map([
  ["ap-south-1", /^(ap|apac|in)$|asia|india|mumbai/i],
  ["sa-east-1", /^(sa|br|latam)$|south.?america|brazil|paulo/i],
  ["af-south-1", /^(af|za|emea)$|africa|cape/i],
  ["Icelandic", /^(is|isl|ice)([-_]|$)/i],
  ["Swahili", /^(sw|swa|swh)([-_]|$)/i],
  ["turquoise", /teal|cyan|aqua/i],
  ["tiff", /\btif/i],
  ["docx", /\bdoc|word/i],
  ["random", /rand|shuffle/i],
  ["shuffled", /rand|shuffle/i],
  ["voucher", /coupon|gift/i],
  ["postponed", /defer|hold|resched|snooz|delay/i],
  ["house call", /home|house/i],
]);

function outsiders(name: string, values: Json[]): Json[] {
  const numbers = values.filter((value) => typeof value === "number");
  if (numbers.length) return [Math.max(...numbers) + 1, Math.max(...numbers) * 10, Math.min(...numbers) - 1];
  const [first] = values;
  if (typeof first === "boolean") return [!first];
  const texts = values.filter((value) => typeof value === "string");
  const isUpperCase = texts.every((text) => text === text.toUpperCase());
  const taken = new Set(texts.map(squash));
  const isOutside = (word: string): boolean =>
    !taken.has(squash(word)) && !texts.some((text) => readings.get(word)?.test(text));
  const related = relatives.find(([pattern]) => pattern.test(name))?.[1].filter(isOutside) ?? [];
  const words = related.length ? related : ["experimental", "legacy", "seasonal"].filter(isOutside);
  return words.map((word) => (isUpperCase ? word.toUpperCase() : word));
}

export const outsideEnum: Strategy = {
  name: "outside-enum",
  mutations({ name, path, shape }, tool, shipped = tool) {
    const values = allowedValues(shape);
    if (!values) return [];
    const keyword = shape.const === undefined ? "enum" : "const";
    // What tempts a model to break a rule is a member that the schema offers.
    const offered = shapesAt(shipped.schema, keysOf(path)).flatMap((own) => allowedValues(own) ?? []);
    const ruledOut = offered.filter((member) => member !== null && !values.some((value) => equal(value, member)));
    const tempting = tool.schema === shipped.schema ? [] : ruledOut;
    // People give a reason in their own words, and to file it under the nearest member is the model's job.
    const note = /reason/i.test(name) && { note: { open: true } as const };
    return [
      ...tempting.map((value) => ({ keyword, value })),
      ...outsiders(name, values).map((value) => ({ keyword, value, ...note })),
    ];
  },
};
