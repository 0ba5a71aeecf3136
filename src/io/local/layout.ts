import { InputError } from "../../core/base/input-error.js";

/** The fields of a transformers `config.json` that the Llama and Granite layouts need. */
export interface ModelConfig {
  model_type?: string;
  vocab_size: number;
  hidden_size: number;
  intermediate_size: number;
  shared_intermediate_size?: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads?: number;
  head_dim?: number;
  max_position_embeddings: number;
  rms_norm_eps: number;
  rope_theta?: number;
  rope_scaling?: unknown;
  rope_parameters?: { rope_type?: string; rope_theta?: number };
  position_embedding_type?: string;
  layer_types?: string[];
  num_local_experts?: number;
  attention_bias?: boolean;
  mlp_bias?: boolean;
  quantization_config?: unknown;
  attention_multiplier?: number;
  embedding_multiplier?: number;
  residual_multiplier?: number;
  logits_scaling?: number;
}

export function cannotRepack(reason: string): InputError {
  return new InputError(
    `${reason}. Only GGUF files, and safetensors in the Llama or Granite layout, can be run here. ` +
      "Serve it with Ollama or llama.cpp, and give miscall its --base-url",
  );
}

/** The GGUF architecture of a model. Throws for one that a repack would get wrong. */
export function architectureOf(config: ModelConfig): "llama" | "granite" {
  const type = config.model_type ?? "unknown";
  if (!["llama", "granite", "granitemoehybrid"].includes(type)) throw cannotRepack(`its layout is ${type}`);
  const ropeType = config.rope_parameters?.rope_type ?? "default";
  const obstacles = {
    experts: config.num_local_experts,
    "layers other than attention": config.layer_types?.some((layer) => !layer.endsWith("attention")),
    "scaled position embeddings": config.rope_scaling ?? ropeType !== "default",
    "no rotary position embeddings": (config.position_embedding_type ?? "rope") !== "rope",
    "bias terms": config.attention_bias || config.mlp_bias,
    "weights that are already quantized": config.quantization_config,
  };
  const obstacle = Object.entries(obstacles).find(([, present]) => present);
  if (obstacle) throw cannotRepack(`it has ${obstacle[0]}`);
  return type === "llama" ? "llama" : "granite";
}

export interface Placement {
  name: string;
  rows: number;
  /** Which row of the source goes into a row of this tensor. */
  sourceRow(row: number): number;
}

const renamed = new Map([
  ["model.embed_tokens", "token_embd"],
  ["model.norm", "output_norm"],
  ["lm_head", "output"],
  ["input_layernorm", "attn_norm"],
  ["post_attention_layernorm", "ffn_norm"],
  ["self_attn.q_proj", "attn_q"],
  ["self_attn.k_proj", "attn_k"],
  ["self_attn.v_proj", "attn_v"],
  ["self_attn.o_proj", "attn_output"],
  ["mlp.gate_proj", "ffn_gate"],
  ["mlp.up_proj", "ffn_up"],
  ["mlp.down_proj", "ffn_down"],
  ["shared_mlp.output_linear", "ffn_down"],
]);

export function headSize(config: ModelConfig): number {
  return config.head_dim ?? config.hidden_size / config.num_attention_heads;
}

/** The GGUF tensors that one tensor of the source becomes. */
export function placementsOf(source: string, rows: number, config: ModelConfig): Placement[] {
  const [, layer, part = ""] = /^(?:model\.layers\.(\d+)\.)?(.*)\.weight$/.exec(source) ?? [];
  const named = (name: string): string => `${layer === undefined ? "" : `blk.${layer}.`}${name}.weight`;
  if (source.endsWith("rotary_emb.inv_freq")) return [];
  if (part === "shared_mlp.input_linear") {
    // Granite stacks the two in one tensor.
    return [
      { name: named("ffn_gate"), rows: rows / 2, sourceRow: (row) => row },
      { name: named("ffn_up"), rows: rows / 2, sourceRow: (row) => rows / 2 + row },
    ];
  }
  const name = renamed.get(part);
  if (!name) throw cannotRepack(`it has a tensor ${source}`);
  const isRotated = name === "attn_q" || name === "attn_k";
  const size = headSize(config);
  return [{ name: named(name), rows, sourceRow: (row) => (isRotated ? interleavedRow(row, size) : row) }];
}

/** transformers rotates the two halves of a head against each other; llama.cpp rotates neighbouring rows. */
function interleavedRow(row: number, rowsPerHead: number): number {
  const rowInHead = row % rowsPerHead;
  const headStart = row - rowInHead;
  const halfStart = row % 2 === 0 ? 0 : rowsPerHead / 2;
  return headStart + halfStart + Math.floor(rowInHead / 2);
}
