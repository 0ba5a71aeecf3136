import { groupBy, type NonEmpty } from "../../../core/base/group-by.js";
import { isObject } from "../../../core/base/json.js";
import { objectOr, textOr } from "../../endpoint/protocols/loose.js";
import type { LogFormat } from "../format.js";
import { messagesOf } from "../messages.js";
import { transcriptCollector, type TranscriptLine } from "../transcript.js";
import { idOr, timeOf } from "../values.js";

const recordTypes = /^(session_meta|response_item|event_msg|turn_context|compacted)$/;

/** Codex writes these in the user's place. */
const automatic = /^\s*(<(environment_context|user_instructions|user_action|turn_aborted)|# AGENTS\.md)/;

export const codex: LogFormat = {
  name: "Codex rollouts",
  open(emit) {
    let [session, model]: (string | undefined)[] = [];
    /** The session and the model are said once, and hold from then on. Of lines with one time, these come first. */
    function threadsOf(lines: TranscriptLine[]): NonEmpty<TranscriptLine>[] {
      const rankOf = ({ messages: [message], session: own }: TranscriptLine): number =>
        own ? 0 : !message ? 1 : message.role === "tool" ? 3 : 2;
      const inOrder = lines.sort((a, b) => Number(a.time) - Number(b.time) || rankOf(a) - rankOf(b));
      const filled = inOrder.map((line) => ({
        ...line,
        session: (session = line.session ?? session),
        model: (model = line.model ?? model),
      }));
      return groupBy(filled, (line) => line.session ?? "");
    }
    const transcript = transcriptCollector(emit, "Codex", threadsOf);
    return {
      read({ type, payload, timestamp }, place) {
        if (!isObject(payload) || !recordTypes.test(textOr(type) ?? "")) return false;
        if (type === "event_msg") return true;
        const isStart = type === "session_meta";
        const prompt = textOr(payload.instructions ?? objectOr(payload.base_instructions).text);
        const said = type === "response_item" ? payload : isStart && prompt ? { role: "system", content: prompt } : [];
        const messages = messagesOf(said);
        for (const own of messages) own.isAutomatic = own.role === "user" && automatic.test(own.text);
        transcript.add({
          messages,
          place,
          time: timeOf(timestamp),
          session: isStart ? idOr(payload.id) : undefined,
          model: textOr(payload.model),
        });
        return true;
      },
      end: transcript.end,
    };
  },
};
