import type { Message } from "../../core/domain/message.js";
import type { Usage } from "../../core/domain/trial.js";

// What miscall and an agent's process say to each other.

export interface AgentCall {
  name: string;
  /** As JSON text. */
  arguments: string;
}

/** One of the user's turns. */
export interface UserTurn {
  /** The whole conversation so far. */
  messages: Message[];
  caseId: string;
  /** The trial's tools, where those are not all. */
  offered?: string[];
}

/** Either starts the agent on a turn, or answers the calls that it is waiting on. */
export type ToAgent = UserTurn | { results: string[] };

/** How an agent ends its turn. */
export interface LastMessage {
  text: string;
  usage?: Usage;
}

export type FromAgent =
  | { type: "ready" }
  /** Those that it made together. */
  | { type: "calls"; calls: AgentCall[] }
  | ({ type: "finished" } & LastMessage)
  | { type: "failed"; cause: string };
