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
const uint32 = (value: number): Metadata[string] => ({ type: UINT32, value });
const float32 = (value: number): Metadata[string] => ({ type: FLOAT32, value });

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
    vocab_size: uint32(config.vocab_size),
    context_length: uint32(config.max_position_embeddings),
    embedding_length: uint32(config.hidden_size),
    block_count: uint32(config.num_hidden_layers),
    feed_forward_length: uint32(config.shared_intermediate_size ?? config.intermediate_size),
    "attention.head_count": uint32(config.num_attention_heads),
    "attention.head_count_kv": uint32(config.num_key_value_heads ?? config.num_attention_heads),
    "attention.key_length": uint32(headSize(config)),
    "attention.value_length": uint32(headSize(config)),
    "attention.layer_norm_rms_epsilon": float32(config.rms_norm_eps),
    "rope.dimension_count": uint32(headSize(config)),
    "rope.freq_base": float32(config.rope_theta ?? config.rope_parameters?.rope_theta ?? 10_000),
    ...(architecture === "granite" && {
      "attention.scale": float32(config.attention_multiplier ?? 1),
      embedding_scale: float32(config.embedding_multiplier ?? 1),
      residual_scale: float32(config.residual_multiplier ?? 1),
      logit_scale: float32(config.logits_scaling ?? 1),
    }),
  };
  return {
    "general.architecture": text(architecture),
    "general.file_type": uint32(q8FileType),
    "general.quantization_version": uint32(2),
    ...Object.fromEntries(Object.entries(shape).map(([key, value]) => [`${architecture}.${key}`, value])),
    ...tokenizerMetadata(folder, config.vocab_size),
  };
}

/** llama.cpp knows each way of splitting text by a name. */
function preTokenizerOf({ model, pre_tokenizer }: Tokenizer): string {
  const steps = JSON.stringify(pre_tokenizer ?? null);
  const isByteLevelBpe = model.type === "BPE" && steps.includes('"ByteLevel"');
  // Its pattern takes up to three digits at a time, and English contractions in either case.
  const splitsLikeGpt4 = steps.includes("{N}{1,3}") && steps.includes("(?i:'s|");
  const hasOwnPattern = steps.includes('"Split"');
  if (isByteLevelBpe && splitsLikeGpt4) return model.ignore_merges ? "llama-bpe" : "dbrx";
  if (isByteLevelBpe && !hasOwnPattern) return steps.includes('"Digits"') ? "smollm" : "gpt-2";
  throw cannotRepack("its tokenizer is of a kind that is not known here");
}

/** The text and the type of each token, by its ID. The model may have more rows than the tokenizer has tokens. */
function vocabularyOf(tokenizer: Tokenizer, size: number): { tokens: string[]; types: number[] } {
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => tokenType.unused);
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) {
    tokens[id] = token;
    types[id] = tokenType.normal;
  }
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    types[id] = special ? tokenType.control : tokenType.userDefined;
  }
  return { tokens, types };
}

function tokenizerMetadata(folder: string, size: number): Metadata {
  const tokenizer = readJson<Tokenizer>(folder, "tokenizer.json");
  const settings = readJson<TokenizerConfig>(folder, "tokenizer_config.json");
  const preTokenizer = preTokenizerOf(tokenizer);
  const templateFile = join(folder, "chat_template.jinja");
  const template = existsSync(templateFile) ? readFileSync(templateFile, "utf8") : settings.chat_template;
  if (typeof template !== "string") throw cannotRepack("it has no chat template");

  const { tokens, types } = vocabularyOf(tokenizer, size);
  const idOf = (name?: TokenName): number => tokens.indexOf(typeof name === "string" ? name : (name?.content ?? ""));
  const bosId = idOf(settings.bos_token);
  const eosId = idOf(settings.eos_token);
  if (eosId < 0) throw cannotRepack("its tokenizer names no end token");
  const merges = tokenizer.model.merges.map((merge) => [merge].flat().join(" "));
  return {
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(preTokenizer),
    "tokenizer.ggml.tokens": { type: ARRAY, subType: STRING, value: tokens },
    "tokenizer.ggml.token_type": { type: ARRAY, subType: INT32, value: types },
    "tokenizer.ggml.merges": { type: ARRAY, subType: STRING, value: merges },
    "tokenizer.ggml.eos_token_id": uint32(eosId),
    ...(bosId >= 0 && { "tokenizer.ggml.bos_token_id": uint32(bosId) }),
    // A chat template writes the first token itself, where the model wants one.
    "tokenizer.ggml.add_bos_token": { type: BOOL, value: false },
    "tokenizer.chat_template": text(template),
  };
}
