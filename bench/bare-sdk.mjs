// Only sends: node bare-sdk.mjs URL COUNT
import { readFileSync } from "node:fs";
import OpenAI from "openai";
import pLimit from "p-limit";

const [baseURL, count] = process.argv.slice(2);
const tools = JSON.parse(readFileSync("suites/tools/bucket.json", "utf8"));
const client = new OpenAI({ baseURL, apiKey: "none", maxRetries: 4 });
const limit = pLimit(32);
const send = (index) =>
  client.chat.completions.create({
    model: "a",
    tools,
    messages: [{ role: "user", content: `Create the bucket logs-${index}.` }],
  });
await Promise.allSettled(
  Array.from({ length: Number(count) }, (_, index) => limit(async () => void (await send(index)))),
);
