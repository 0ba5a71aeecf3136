import type { Json } from "../../../base/json.js";
import { drawn, fixed } from "../../stock/pool.js";
import { column, places } from "../../stock/records.js";
import type { Field } from "./field.js";

const serialNumbers = drawn("serialNumbers");

/** Matched against a field's subject. The first match counts. */
export const numbersByName: [RegExp, (field: Field) => Json[]][] = [
  [/year$/, ({ looksBack }) => (looksBack ? [2021, 2023, 2024] : [2027, 2028])],
  [/\bport$/, fixed(443, 8080, 5432)],
  [/^lat(itude)?$/, column(places, 6)],
  [/^(lon|lng|longitude)$/, column(places, 7)],
  [/percent(age)?$/, ({ description }) => (/\b0\.\d|\[0, ?1\]/.test(description) ? [0.25, 0.6] : [10, 15, 25])],
  [/cents$/, fixed(4900, 12050, 250000, 799)],
  [
    /(amount|price|total|cost)$/,
    ({ description }) => (/cents|smallest|minor/i.test(description) ? [4900, 12050, 799] : [49, 120.5, 19.99, 250]),
  ],
  [/\b(ms|millis|milliseconds)$/, fixed(500, 2000, 30000)],
  [/\bttl$/, fixed(600, 3600)],
  [
    /(seconds|minutes|timeout|duration)$/,
    ({ description }) => (/millisec|\bms\b/i.test(description) ? [2000, 30000] : [15, 30, 45, 60]),
  ],
  [/days$/, fixed(7, 14, 45, 90, 180)],
  [/\bage$/, drawn("ages")],
  [/weight$/, fixed(58, 72, 85)],
  [/(width|height)$/, ({ tool }) => (/\b(bmi|bmr|body|calories?)\b/.test(tool) ? [162, 175, 183] : [400, 600, 800])],
  [/tokens$/, fixed(256, 1024)],
  [/length$/, fixed(12, 16, 24)],
  [/distance$/, fixed(500, 2000)],
  [/(limit|size|per page|results|tail|lines)$/, fixed(10, 25, 50)],
  [/\bline( number)?$/, ({ isLate }) => (isLate ? [60, 85] : [12, 27, 40])],
  [/\bids?$/, drawn("numericIds")],
  [/\b(number|duplicate of)$/, ({ description }) => (/\bnumber of \w+s\b/i.test(description) ? [] : serialNumbers())],
  [/^(value|data|x|y)$/, drawn("dataPoints")],
];

export const anyNumber = [2, 3, 5, 10, 12];
