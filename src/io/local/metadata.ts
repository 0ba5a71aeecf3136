import { GGUFValueType } from "@huggingface/gguf";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { architectureOf, cannotRepack, headSize, type ModelConfig } from "./layout.js";

/** What describes a model besides its weights. They are small, so they are read first. */
export const descriptionFiles = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];

interface Tokenizer {
  model: { type: string; vocab: Record<string, number>; merges: (string | string[])[]; ignore_merges?: boolean };
  added_tokens: { id: number; content: string; special: boolean }[];
  pre_tokenizer: unknown;
}

type TokenName = string | { content: string } | null;
interface TokenizerConfig {
  bos_token?: TokenName;
  eos_token?: TokenName;
  chat_template?: unknown;
}

export type Metadata = Record<string, { type: GGUFValueType; subType?: GGUFValueType; value: unknown }>;

const tokenType = { normal: 1, control: 3, userDefined: 4, unused: 5 };
const q8FileType = 7;

const { STRING, UINT32, INT32, FLOAT32, BOOL, ARRAY } = GGUFValueType;
const text = (value: string): Metadata[string] => ({ type: STRING, value });
const whole = (value: number): Metadata[string] => ({ type: UINT32, value });
const real = (value: number): Metadata[string] => ({ type: FLOAT32, value });

function readJson<T>(folder: string, file: string): T {
  if (!existsSync(join(folder, file))) throw cannotRepack(`it has no ${file}`);
  return JSON.parse(readFileSync(join(folder, file), "utf8")) as T;
}

export function readConfig(folder: string): ModelConfig {
  return readJson(folder, "config.json");
}

/** The GGUF header fields of the model in a folder. Throws if it cannot be repacked, and needs no weights for that. */
export function metadataOf(folder: string): Metadata {
  const config = readConfig(folder);
  const architecture = architectureOf(config);
  const shape: Metadata = {
    vocab_size: whole(config.vocab_size),
    context_length: whole(config.max_position_embeddings),
    embedding_length: whole(config.hidden_size),
    block_count: whole(config.num_hidden_layers),
    feed_forward_length: whole(config.shared_intermediate_size ?? config.intermediate_size),
    "attention.head_count": whole(config.num_attention_heads),
    "attention.head_count_kv": whole(config.num_key_value_heads ?? config.num_attention_heads),
    "attention.key_length": whole(headSize(config)),
    "attention.value_length": whole(headSize(config)),
    "attention.layer_norm_rms_epsilon": real(config.rms_norm_eps),
    "rope.dimension_count": whole(headSize(config)),
    "rope.freq_base": real(config.rope_theta ?? config.rope_parameters?.rope_theta ?? 10_000),
    ...(architecture === "granite" && {
      "attention.scale": real(config.attention_multiplier ?? 1),
      embedding_scale: real(config.embedding_multiplier ?? 1),
      residual_scale: real(config.residual_multiplier ?? 1),
      logit_scale: real(config.logits_scaling ?? 1),
    }),
  };
  return {
    "general.architecture": text(architecture),
    "general.file_type": whole(q8FileType),
    "general.quantization_version": whole(2),
    ...Object.fromEntries(Object.entries(shape).map(([key, value]) => [`${architecture}.${key}`, value])),
    ...tokenizerMetadata(folder, config.vocab_size),
  };
}

/** llama.cpp knows each way of splitting text by a name. */
function preTokenizerOf({ model, pre_tokenizer }: Tokenizer): string {
  const steps = JSON.stringify(pre_tokenizer ?? null);
  if (model.type === "BPE" && steps.includes('"ByteLevel"')) {
    if (steps.includes("{N}{1,3}") && steps.includes("(?i:'s|")) return model.ignore_merges ? "llama-bpe" : "dbrx";
    if (!steps.includes('"Split"')) return steps.includes('"Digits"') ? "smollm" : "gpt-2";
  }
  throw cannotRepack("its tokenizer is of a kind that is not known here");
}

function tokenizerMetadata(folder: string, size: number): Metadata {
  const tokenizer = readJson<Tokenizer>(folder, "tokenizer.json");
  const settings = readJson<TokenizerConfig>(folder, "tokenizer_config.json");
  const pre = preTokenizerOf(tokenizer);
  const templateFile = join(folder, "chat_template.jinja");
  const template = existsSync(templateFile) ? readFileSync(templateFile, "utf8") : settings.chat_template;
  if (typeof template !== "string") throw cannotRepack("it has no chat template");

  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => tokenType.unused);
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) [tokens[id], types[id]] = [token, tokenType.normal];
  for (const { id, content, special } of tokenizer.added_tokens) {
    [tokens[id], types[id]] = [content, special ? tokenType.control : tokenType.userDefined];
  }
  const idOf = (name?: TokenName): number => tokens.indexOf(typeof name === "string" ? name : (name?.content ?? ""));
  if (idOf(settings.eos_token) < 0) throw cannotRepack("its tokenizer names no end token");
  const merges = tokenizer.model.merges.map((merge) => [merge].flat().join(" "));
  return {
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(pre),
    "tokenizer.ggml.tokens": { type: ARRAY, subType: STRING, value: tokens },
    "tokenizer.ggml.token_type": { type: ARRAY, subType: INT32, value: types },
    "tokenizer.ggml.merges": { type: ARRAY, subType: STRING, value: merges },
    "tokenizer.ggml.eos_token_id": whole(idOf(settings.eos_token)),
    ...(idOf(settings.bos_token) >= 0 && { "tokenizer.ggml.bos_token_id": whole(idOf(settings.bos_token)) }),
    // A chat template writes the first token itself, where the model wants one.
    "tokenizer.ggml.add_bos_token": { type: BOOL, value: false },
    "tokenizer.chat_template": text(template),
  };
}
