import type { Exchange, Reply } from "./reply.js";

/** JSON takes fewer characters for a token than this. A server that writes tools more tersely still needs about half. */
const charactersPerToken = 4;
/** No server has a smaller context. */
const smallestContext = 2048;

function isOllama({ body }: Exchange, baseUrl = ""): boolean {
  return /:11434\b/.test(baseUrl) || body.includes("fp_ollama");
}

/** Ollama cuts a prompt to exactly its context, which is a power of two unless someone has set another. */
function fillsAContext(tokens: number): boolean {
  return tokens >= smallestContext && Number.isInteger(Math.log2(tokens));
}

/**
 * Ollama drops the start of a prompt that is too long, and says nothing. The model then lacks tools or history, and is
 * not at fault. The only sign is a count of prompt tokens far below the request's size. Says so in words, if it is so.
 */
export function cutPromptIn(exchange: Exchange, { usage }: Reply, baseUrl: string | undefined): string | undefined {
  const [read, sent] = [usage?.input ?? 0, Math.round((exchange.sentCharacters ?? 0) / charactersPerToken)];
  if (read === 0 || sent < smallestContext) return undefined;
  const isCut = fillsAContext(read) ? read < sent : isOllama(exchange, baseUrl) && read < sent / 2;
  if (!isCut) return undefined;
  return `the server cut the prompt to its context length of ${read} tokens; on Ollama, raise OLLAMA_CONTEXT_LENGTH`;
}
