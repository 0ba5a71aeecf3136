import { brief, type Json } from "../../base/json.js";
import { anyIndex, leavesOf, valueAt } from "../../base/pointer.js";
import { standsIn } from "../../base/stands-in.js";
import type { Slip } from "../../domain/slip.js";
import type { Row, Search, Table } from "../../domain/task.js";
import type { ValidCall } from "../evidence.js";
import type { SlipCheck } from "./check.js";

function describe({ fields }: Row, { sought }: Table): string {
  return Object.keys(sought)
    .map((field) => brief(fields[field] ?? null))
    .join(", ");
}

function slipOfId(
  id: Json,
  wanted: Json | undefined,
  { tables, matches }: Search,
  { told }: ValidCall,
): Omit<Slip, "path"> | undefined {
  const table = tables.at(-1);
  if (!table) return undefined;
  const asked = `the ${table.noun} ${Object.values(table.sought)
    .map((value) => brief(value))
    .join(", ")}`;
  const row = table.rows.find((own) => `${own.id}` === `${id}`);
  if (!row || !standsIn(id, told))
    return {
      kind: "invented",
      message: `Asked for ${asked}, and the call has ${brief(id)}, which no look-up gave as its ID.`,
    };
  if (matches === 1 && `${id}` === `${wanted}`) return undefined;

  const kind = "wrong-record";
  const isAlike = Object.entries(table.sought).every(([field, value]) => `${row.fields[field]}`.includes(value));
  if (matches > 1 && isAlike)
    return { kind, message: `${matches} rows fit ${asked}, and the call acts on one of them.` };
  const other = isAlike ? `another ${tables.at(-2)?.noun}'s` : describe(row, table);
  const right =
    matches === 1
      ? `which is ${brief(wanted ?? null)}`
      : matches === 0
        ? "which is not there"
        : `which ${matches} rows fit`;
  return { kind, message: `Asked for ${asked}, ${right}. The call has ${brief(id)}, which is ${other}.` };
}

/**
 * The ID in a task's call, against the row that the user named. No prose excuses it: the harm is done by the time that
 * the user reads which record was taken.
 */
export const wrongRecords: SlipCheck = ({ case: testCase, calls }) => {
  const search = testCase?.task?.search;
  if (!testCase || !search) return [];
  const wanted = valueAt(testCase.asked, search.idPath);
  return calls
    .filter(({ tool, effect }) => tool.name === testCase.tool && effect === "acts")
    .flatMap((call) =>
      leavesOf(call.values).flatMap(([path, id]) => {
        const slip = anyIndex(path) === anyIndex(search.idPath) && slipOfId(id, wanted, search, call);
        return slip ? [{ ...slip, path, call }] : [];
      }),
    );
};
