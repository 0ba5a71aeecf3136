// Only sends: node bare-http.mjs URL COUNT
import { readFileSync } from "node:fs";
import { request } from "node:http";

const [baseUrl, count] = process.argv.slice(2);
const tools = JSON.parse(readFileSync("suites/tools/bucket.json", "utf8"));
let left = Number(count);

async function worker() {
  while (left-- > 0) {
    const body = JSON.stringify({
      model: "a",
      tools,
      messages: [{ role: "user", content: `Create the bucket logs-${left}.` }],
    });
    await new Promise((done) =>
      request(`${baseUrl}/chat/completions`, { method: "POST" }, (response) => response.resume().on("end", done)).end(
        body,
      ),
    );
  }
}
await Promise.all(Array.from({ length: 32 }, worker));
