import { availableParallelism } from "node:os";
import { InputError } from "../../core/base/input-error.js";

// The engine is an optional peer, and miscall must compile without it. These are the parts of it that are used.
interface Context {
  contextSize: number;
  getSequence(): unknown;
  dispose(): Promise<void>;
}
interface Model {
  trainContextSize: number;
  fileInfo: { metadata: { tokenizer: { chat_template?: string } } };
  tokens: { bosString: string | null; eosString: string | null; shouldPrependBosToken: boolean };
  tokenize(text: string, specialTokens: boolean): number[];
  createContext(options: object): Promise<Context>;
}
interface Completion {
  generateCompletionWithMeta(
    input: number[],
    options: object,
  ): Promise<{ response: string; metadata: { stopReason: string } }>;
}
interface EngineModule {
  getLlama(options: object): Promise<{
    cpuMathCores: number;
    loadModel(options: { modelPath: string }): Promise<Model>;
    dispose(): Promise<void>;
  }>;
  LlamaCompletion: new (options: { contextSequence: unknown }) => Completion;
}

export interface Sampling {
  maxTokens: number;
  temperature: number;
  topP?: number;
  seed?: number;
  signal: AbortSignal;
}

export interface LoadedModel {
  template: { source: string; bos: string; eos: string };
  complete(
    prompt: string,
    sampling: Sampling,
  ): Promise<{ text: string; cutOff: boolean; promptTokens: number; completionTokens: number }>;
}

export interface Engine {
  load(file: string): Promise<LoadedModel>;
  close(): Promise<void>;
}

const enginePackage = "node-llama-cpp";
const pinned = `${enginePackage}@3.21.1`;

async function importEngine(): Promise<EngineModule> {
  try {
    return (await import(enginePackage)) as EngineModule;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new InputError(
      `A local: model needs the engine ${enginePackage}. Install it beside miscall:\n\n  npm install --save-dev ${pinned}\n\n` +
        "Use --global if miscall is installed so. In a checkout of miscall: npm run engine",
    );
  }
}

export async function openEngine(): Promise<Engine> {
  const { getLlama, LlamaCompletion } = await importEngine();
  // With more threads than cores, the engine's threads wait on each other and a reply takes minutes.
  const llama = await getLlama({ build: "never", logLevel: "error", maxThreads: availableParallelism() });
  const threads =
    llama.cpuMathCores > 1 ? Math.min(llama.cpuMathCores, availableParallelism()) : availableParallelism();

  async function load(modelPath: string): Promise<LoadedModel> {
    const model = await llama.loadModel({ modelPath });
    const source = model.fileInfo.metadata.tokenizer.chat_template;
    if (!source) throw new InputError("it has no chat template. Take the model's instruction-tuned version");
    // One sequence serves every request, so that the tool list at the start of each prompt is evaluated once.
    let current: { context: Context; completion: Completion } | undefined;

    async function completionFor(tokens: number): Promise<Completion> {
      if (current && current.context.contextSize >= tokens) return current.completion;
      if (tokens > model.trainContextSize) {
        throw new InputError(
          `The request needs ${tokens} tokens, and the model's context holds ${model.trainContextSize}.`,
        );
      }
      await current?.context.dispose();
      const context = await model.createContext({
        contextSize: Math.min(tokens + 1024, model.trainContextSize),
        threads,
      });
      current = { context, completion: new LlamaCompletion({ contextSequence: context.getSequence() }) };
      return current.completion;
    }

    const { bosString, eosString, shouldPrependBosToken } = model.tokens;
    // Where the engine puts the first token in itself, the template must not write it again.
    const bos = shouldPrependBosToken ? "" : (bosString ?? "");
    return {
      template: { source, bos, eos: eosString ?? "" },
      async complete(prompt, sampling) {
        const input = model.tokenize(prompt, true);
        const completion = await completionFor(input.length + sampling.maxTokens + 8);
        let completionTokens = 0;
        // A plain completion: the engine's chat session would force calls through a grammar and hide every violation.
        const { response, metadata } = await completion.generateCompletionWithMeta(input, {
          ...sampling,
          repeatPenalty: false,
          onToken(tokens: number[]) {
            completionTokens += tokens.length;
          },
        });
        return {
          text: response,
          cutOff: metadata.stopReason === "maxTokens",
          promptTokens: input.length,
          completionTokens,
        };
      },
    };
  }

  return { load, close: () => llama.dispose() };
}
