// Only reads and parses the lines: node only-parse.mjs FILE
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: createReadStream(process.argv[2]), crlfDelay: Infinity }))
  JSON.parse(line);
