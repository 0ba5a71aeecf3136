import * as address from "./page/address.js";
import * as data from "./page/data.js";
import * as explorer from "./page/explorer.js";
import * as list from "./page/list.js";
import * as matching from "./page/matching.js";
import * as rows from "./page/rows.js";

/**
 * The page's script is the source of every function that the files in `page/` export. So those files may hold nothing
 * else but types, and import values only from each other. The linter holds that.
 */
export const script = [address, data, explorer, list, matching, rows]
  .flatMap((module) => Object.values(module).map(String))
  .concat("explorer();")
  .join("\n")
  .replace(/^ *(\/\/.*\n)?/gm, "");
