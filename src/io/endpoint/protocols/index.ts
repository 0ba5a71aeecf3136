import type { ProtocolName } from "../../../core/domain/suite.js";
import { chat } from "./chat/index.js";
import { gemini } from "./gemini/index.js";
import { messages } from "./messages/index.js";
import type { Protocol } from "./protocol.js";
import { responses } from "./responses/index.js";

const protocols: Record<ProtocolName, Protocol> = { chat, responses, messages, gemini };

export function protocolOf({ protocol = "chat" }: { protocol?: ProtocolName }): Protocol {
  return protocols[protocol];
}
