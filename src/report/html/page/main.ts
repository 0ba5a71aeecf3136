import { markCutTables } from "./cut-tables.js";
import { explorer } from "./explorer.js";

markCutTables();
void explorer();
