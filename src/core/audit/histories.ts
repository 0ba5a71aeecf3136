// Requests repeat their history. Laid over each other as a tree, each message stands once.
import type { LoggedMessage, LoggedRequest, LogPlace } from "../domain/log.js";
import { contentKeyOf } from "./keys.js";

export type PlacedRequest = LoggedRequest & { place: LogPlace };

/** One message after one history. */
export interface Node {
  next?: Map<string, Node>;
  /** The requests that this is the logged reply to. */
  answers?: PlacedRequest[];
}

export interface History {
  request: PlacedRequest;
  /** Without the system prompt, which may change with every request. */
  messages: LoggedMessage[];
  /** One for each message. */
  nodes: Node[];
}

/** A result counts by its length. Where an application has shortened one, the model saw another history from there on. */
function stepOf(message: LoggedMessage): string {
  return `${message.role} ${message.role === "tool" ? message.text.length : contentKeyOf(message)}`;
}

export function historiesOf(requests: PlacedRequest[]): History[] {
  const root: Node = {};
  return requests.map((request) => {
    const messages = request.messages.filter(({ role }) => role !== "system");
    let node = root;
    const nodes = messages.map((message) => {
      // With one request there is nothing to lay it over.
      if (requests.length === 1) return (node = {});
      const [step, next] = [stepOf(message), (node.next ??= new Map<string, Node>())];
      node = next.get(step) ?? {};
      next.set(step, node);
      return node;
    });
    if (request.hasReply) (node.answers ??= []).push(request);
    return { request, messages, nodes };
  });
}

/** The histories that no longer one repeats. */
export function longestOf(histories: History[]): History[] {
  return histories.filter(({ nodes }) => nodes.length > 0 && !nodes.at(-1)?.next);
}
