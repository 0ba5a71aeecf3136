import { gguf } from "@huggingface/gguf";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { splitOutput } from "../../src/io/local/output.js";
import { promptRenderer } from "../../src/io/local/prompt.js";
import { weightsOf } from "../../src/io/local/weights.js";
import { project, root } from "../support/cli.js";
import { listen } from "../support/server.js";

/** One matrix of four rows, each filled with its number. That is enough to see the layout, and is no model. */
function repository(type = "llama") {
  const header = Buffer.from(
    JSON.stringify({
      "model.layers.0.self_attn.q_proj.weight": { dtype: "F32", shape: [4, 32], data_offsets: [0, 512] },
    }),
  );
  const rows = Float32Array.from({ length: 128 }, (_, index) => 127 * (1 + Math.floor(index / 32)));
  const sizes = {
    vocab_size: 2,
    hidden_size: 32,
    head_dim: 4,
    intermediate_size: 32,
    num_hidden_layers: 1,
    num_attention_heads: 1,
    max_position_embeddings: 8,
    rms_norm_eps: 1e-5,
  };
  return {
    "config.json": JSON.stringify({ model_type: type, ...sizes }),
    "tokenizer.json": JSON.stringify({
      model: { type: "BPE", vocab: { a: 0, b: 1 }, merges: ["a b"] },
      added_tokens: [],
      pre_tokenizer: { type: "ByteLevel" },
    }),
    "tokenizer_config.json": JSON.stringify({ eos_token: "b", chat_template: "{{ messages }}" }),
    "model.safetensors": Buffer.concat([
      Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
      header,
      Buffer.from(rows.buffer),
    ]),
  };
}

async function hubWith(files, siblings = Object.keys(files).map((rfilename) => ({ rfilename }))) {
  const [asked, steps] = [[], []];
  const HF_ENDPOINT = await listen((request, response) => {
    const name = request.url.split("/").at(-1);
    asked.push(name);
    response.end(request.url.startsWith("/api/") ? JSON.stringify({ sha: "abcdef0123", siblings }) : files[name]);
  });
  const cache = project().path("cache");
  const around = { env: { HF_ENDPOINT, MISCALL_CACHE_DIR: cache }, begin: (step) => (steps.push(step), () => {}) };
  return {
    asked,
    steps,
    fetch: (name = "org/tiny") => weightsOf(name, around),
    kept: () => readdirSync(join(cache, "models")),
  };
}

test("a repository is fetched and repacked once, with the rows of each head interleaved", async () => {
  const hub = await hubWith(repository());
  const { file, servedId } = await hub.fetch();
  expect(servedId).toBe("org/tiny@abcdef0:Q8_0");
  expect(hub.steps[0]).toMatch(/^Downloading org\/tiny, [\d.]+ GB/);
  const { tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true });
  expect(tensorInfos).toMatchObject([{ name: "blk.0.attn_q.weight", shape: [32n, 4n] }]);
  const data = readFileSync(file).subarray(Number(tensorDataOffset));
  // 1, 3, 2 and 4 as 16-bit floats, each before its row's weights.
  expect([0, 1, 2, 3].map((row) => [data.readUInt16LE(34 * row), data[34 * row + 2]])).toEqual(
    [0x3c00, 0x4200, 0x4000, 0x4400].map((scale) => [scale, 127]),
  );

  hub.asked.length = 0;
  expect([await hub.fetch(), hub.asked]).toEqual([{ file, servedId }, []]);
  expect((await hub.fetch(file)).servedId).toMatch(/^model@\w{7}:Q8_0$/);
  expect((await hub.fetch(project(repository()).path(""))).servedId).toMatch(/@\w{7}:Q8_0$/);
});

test("another layout is refused before its weights are asked for", async () => {
  const hub = await hubWith(repository("gpt2"));
  await expect(hub.fetch()).rejects.toThrow(/its layout is gpt2.*Ollama or llama.cpp/);
  expect(hub.asked).not.toContain("model.safetensors");
});

test("a damaged download leaves nothing behind", async () => {
  const files = repository();
  const cut = await hubWith({ ...files, "model.safetensors": files["model.safetensors"].subarray(0, -9) });
  await expect(cut.fetch()).rejects.toThrow("cut short");
  const altered = await hubWith(
    files,
    Object.keys(files).map((rfilename) => ({ rfilename, lfs: { sha256: "0" } })),
  );
  await expect(altered.fetch()).rejects.toThrow("arrived damaged");
  expect([cut.kept(), altered.kept()]).toEqual([[], []]);
});

test.skipIf(existsSync(join(root, "node_modules/node-llama-cpp")))(
  "without the engine, the command that installs it is printed",
  async () => {
    expect(await project().run("run tools.json --model local:org/tiny")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("npm install --save-dev node-llama-cpp@"),
    });
  },
);

test.each([
  ['<tool_call>{"name": "a", "arguments": {"x": 1, "x": 2}}</tool_call>', ['{"x": 1, "x": 2}']],
  ['<tool_call>[{"name": "a", "arguments": "{\\"x\\": 1}"}, {"name": "a"}]</tool_call>', ['{"x": 1}', ""]],
  ['<tool_call>{"name": "a", "arguments": {"x": 1}</tool_call>', ['{"name": "a", "arguments": {"x": 1}']],
])("the server repairs nothing in %s", (output, written) => {
  expect(splitOutput(output)).toEqual({ content: "", calls: written.map((text) => ({ name: "a", arguments: text })) });
});

test("a template that ignores tools gets them in the system message", () => {
  const render = promptRenderer({
    source: "{% for m in messages %}{{ m.role }}: {{ m.content }}|{% endfor %}",
    bos: "",
    eos: "",
  });
  expect(render({ tools: [{ name: "a" }], messages: [{ role: "tool", content: "No." }] })).toMatch(
    /^system: [^]*"name":"a"[^]*\|user: <tool_response>\nNo\./,
  );
});
