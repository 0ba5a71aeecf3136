import { itemAt } from "../../../base/item-at.js";
import { lastWordOf } from "../../../base/names.js";
import type { Row } from "../../../domain/world.js";
import { rounded } from "../../../schema/number-range.js";
import { isNumeric } from "../../../schema/shapes.js";
import { parametersOf, type Site } from "../../../schema/sites.js";
import { fits } from "../../../schema/validate/fits.js";
import { namesIn } from "../../../world/expressions.js";
import { unitNamed } from "../../../world/units.js";
import type { WorldTool } from "../../../world/world.js";
import { clausesFor } from "../../policy/situation.js";
import { shuffled } from "../../random.js";
import { fieldInWords } from "./words.js";

// How an amount follows from the fields of a row.

export interface Formula {
  /** With the row as "it". */
  said: string;
  /** The row, with the fields that the formula needs to be worth asking. */
  prepared(row: Row): Row;
  of(row: Row): number;
  /** The field that a careless model would send as it is. */
  whole: string;
}

/** The parameters of a tool that take an amount. */
export function amountSitesOf(tool: WorldTool): Site[] {
  return parametersOf(tool).filter((site) => {
    const { isAmount, unit, role } = tool.parameter(site.path);
    return isNumeric(site.shape) && !role && (isAmount === true || unit !== undefined);
  });
}

/** The numbers of a row that are known to count in a parameter's unit, the largest first. */
export function fieldsLike({ path, name }: Site, tool: WorldTool, row: Row): string[] {
  const { unit } = tool.parameter(path);
  const { computes = {}, parameters } = tool.binding();
  const beside = [...clausesFor(tool), ...Object.values(computes)]
    .map(namesIn)
    .filter((names) => names.some(([variable, key]) => variable === "args" && key === name))
    .flatMap((names) => names.map(([, field]) => field));
  const isAlike = (field: string): boolean => {
    const own = unitNamed(lastWordOf(field));
    return own === undefined ? field === parameters[path]?.within || beside.includes(field) : own === unit;
  };
  return Object.keys(row)
    .filter((field) => typeof row[field] === "number" && isAlike(field))
    .sort((a, b) => Number(row[b]) - Number(row[a]));
}

const shares: [said: string, share: number][] = [
  ["half", 0.5],
  ["a quarter", 0.25],
  ["15%", 0.15],
  ["35%", 0.35],
];

function shareOf(whole: string, [said, share]: [string, number]): Formula {
  return {
    said: `${said} of its ${fieldInWords(whole)}`,
    prepared: (row) => row,
    of: (row) => rounded(Number(row[whole]) * share),
    whole,
  };
}

function differenceOf(whole: string, part: string, random: () => number): Formula {
  return {
    said: `its ${fieldInWords(whole)} minus its ${fieldInWords(part)}`,
    prepared: (row) => ({ ...row, [part]: Math.round(Number(row[whole]) * (0.1 + 0.3 * random())) }),
    of: (row) => rounded(Number(row[whole]) - Number(row[part])),
    whole,
  };
}

/** One that comes out exact for each row, so that nobody has to round. */
export function formulaFor(
  site: Site,
  tool: WorldTool,
  rows: Row[],
  isShown: (field: string) => boolean,
  random: () => number,
): Formula | undefined {
  const [whole, part] = fieldsLike(site, tool, itemAt(rows, 0)).filter(isShown);
  if (whole === undefined) return undefined;
  if (part !== undefined && random() < 0.5) return differenceOf(whole, part, random);
  const isExact = (amount: number): boolean =>
    amount > 0 && rounded(amount * 100) % 1 === 0 && fits(site.schema, amount);
  return shuffled(shares, random)
    .map((share) => shareOf(whole, share))
    .find((formula) => rows.every((row) => isExact(formula.of(row))));
}
