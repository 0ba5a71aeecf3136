import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../src/core/base/input-error.js";
import { readSchema } from "../../src/core/schema/read-schema.js";
import { violationsOf } from "../../src/core/schema/validate/violations.js";
import { report, tallied } from "./report.js";

export function testSuite(directory: string): void {
  const dialects = {
    draft7: "http://json-schema.org/draft-07/schema#",
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  };
  const missed: string[] = [];
  let total = 0;
  for (const [draft, $schema] of Object.entries(dialects)) {
    for (const file of readdirSync(join(directory, draft), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".json"),
    )) {
      for (const { schema, tests } of JSON.parse(readFileSync(join(directory, draft, file), "utf8"))) {
        if (JSON.stringify(schema).includes("localhost:1234")) continue;
        total += tests.length;
        try {
          const read = readSchema(typeof schema === "object" ? { $schema, ...schema } : schema);
          for (const { data, valid, description } of tests) {
            if ((violationsOf(read, data, { closeObjects: false }).length === 0) === valid) continue;
            missed.push(`${draft}/${file}, ${valid ? "valid but judged invalid" : "invalid but judged valid"}`);
            if (process.env.VERBOSE) console.log(draft, file, description, JSON.stringify(data));
          }
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          missed.push(...tests.map(() => `${draft}/${file}, schema refused`));
        }
      }
    }
  }
  const share = 1 - missed.length / total;
  report(
    share >= 0.98,
    `${total - missed.length} of ${total} tests of the JSON Schema test suite pass (${(100 * share).toFixed(1)}%)`,
    tallied(missed),
  );
}
