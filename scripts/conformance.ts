// Holds miscall against public data: npm run conformance -- FOLDER.
// The folder holds:
//   catalogs/                 tools files
//   replies.jsonl             recorded replies, each with id, request_tools, status and body
//   exchanges.jsonl           the same for the other protocols, with id, protocol, request, status, contentType, response and calls
//   logs/                     real logs, with their counts in index.json
//   more/                     a further exchanges.jsonl and logs/
//   json-schema-test-suite/   the drafts of json-schema-org/JSON-Schema-Test-Suite
import { join } from "node:path";
import { catalogs } from "./conformance/catalogs.js";
import { exchanges } from "./conformance/exchanges.js";
import { logs } from "./conformance/logs.js";
import { replies } from "./conformance/replies.js";
import { testSuite } from "./conformance/test-suite.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the data folder: npm run conformance -- FOLDER");

await catalogs(join(folder, "catalogs"));
replies(join(folder, "replies.jsonl"));
await exchanges(["exchanges.jsonl", "more/exchanges.jsonl"].map((file) => join(folder, file)));
await logs(folder);
testSuite(join(folder, "json-schema-test-suite"));
