import { groupBy, type NonEmpty } from "../../../core/base/group-by.js";
import { isObject } from "../../../core/base/json.js";
import { objectOr, textOr } from "../../endpoint/protocols/loose.js";
import type { LogFormat } from "../format.js";
import { messagesOf } from "../messages.js";
import { transcriptCollector, type TranscriptLine } from "../transcript.js";
import { idOr, timeOf } from "../values.js";

interface Line extends TranscriptLine {
  id: string;
  parent?: string;
  /** The blocks of one reply stand on a line each. */
  reply?: string;
  /** Set for a sub-agent, whose lines may stand among those of others. */
  sidechain?: string;
}

/** Claude Code writes these in the user's place. */
const automatic =
  /^\s*(<(command-|local-command|system-reminder|bash-|task-notification|ide_)|\[Request interrupted|Caveat:|Warmup$)/;

/** Each line's first ancestor that the file has, and how far back that is. */
function rootsOf(lines: Line[]): Map<Line, { root: Line; depth: number }> {
  const byId = new Map(lines.map((line) => [line.id, line]));
  const roots = new Map<Line, { root: Line; depth: number }>();
  for (const line of lines) {
    const path = new Set<Line>();
    let known: { root: Line; depth: number } | undefined;
    for (
      let own: Line | undefined = line;
      own && !path.has(own) && !(known = roots.get(own));
      own = byId.get(own.parent ?? "")
    )
      path.add(own);
    for (const own of [...path].reverse())
      roots.set(own, (known = { root: known?.root ?? own, depth: (known?.depth ?? -1) + 1 }));
  }
  return roots;
}

/** A result may be written before the next call of the same reply. */
function withRepliesWhole(thread: NonEmpty<Line>): NonEmpty<Line> {
  return groupBy(thread, ({ reply, id }) => reply ?? id).flat() as NonEmpty<Line>;
}

function threadsOf(lines: Line[]): NonEmpty<Line>[] {
  const roots = rootsOf(lines);
  const depthOf = (line: Line): number => roots.get(line)?.depth ?? 0;
  const distinct = groupBy(lines, ({ session, id }) => `${session} ${id}`).map(([first]) => first);
  const inOrder = distinct.sort((a, b) => Number(a.time) - Number(b.time) || depthOf(a) - depthOf(b));
  const agentOf = (line: Line): string =>
    line.sidechain === undefined ? "" : line.sidechain || `${roots.get(line)?.root.id}`;
  return groupBy(inOrder, (line) => `${line.session} ${agentOf(line)}`).map(withRepliesWhole);
}

export const claudeCode: LogFormat = {
  name: "Claude Code transcripts",
  open(emit) {
    const transcript = transcriptCollector(emit, "Claude Code", threadsOf);
    return {
      read(record, place) {
        const { type, uuid, sessionId, isSidechain, isMeta, isCompactSummary } = record;
        if (typeof type !== "string") return false;
        if (typeof uuid !== "string" || sessionId === undefined)
          return (record.leafUuid ?? record.snapshot ?? sessionId) !== undefined && !("messages" in record);
        const message = objectOr(record.message);
        const messages = message.model === "<synthetic>" || !isObject(record.message) ? [] : messagesOf(message);
        for (const own of messages)
          own.isAutomatic =
            own.role === "user" && Boolean(isMeta || isCompactSummary || isSidechain || automatic.test(own.text));
        transcript.add({
          messages,
          place,
          session: idOr(sessionId),
          time: timeOf(record.timestamp),
          model: textOr(message.model),
          id: uuid,
          parent: textOr(record.parentUuid),
          reply: textOr(message.id),
          sidechain: isSidechain === true ? (textOr(record.agentId) ?? "") : undefined,
        });
        return true;
      },
      end: transcript.end,
    };
  },
};
