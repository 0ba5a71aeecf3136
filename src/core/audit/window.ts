import { limits } from "../base/limits.js";
import { isRequest, type LogEntry, type LoggedMessage } from "../domain/log.js";
import { linksOf } from "./keys.js";

interface Group {
  entries: LogEntry[];
  links: string[];
  size: number;
}

/** A request's history is mostly that of the one before, and is then held once. */
function shareHistory(messages: LoggedMessage[], earlier: LoggedMessage[]): LoggedMessage[] {
  return messages.filter((message, index) => {
    const twin = earlier[index];
    if (twin?.text !== message.text) return true;
    message.text = twin.text;
    return false;
  });
}

/**
 * Gathers the entries that may be of one conversation, wherever they stand in a log. When it holds too much, it hands on
 * the group that has waited longest.
 */
export function logWindow(
  onGroup: (entries: LogEntry[]) => void,
  most: number = limits.logWindowCharacters,
): { add(entry: LogEntry): void; end(): void } {
  const groups = new Set<Group>();
  const byLink = new Map<string, Group>();
  let size = 0;

  function release(group: Group): void {
    groups.delete(group);
    for (const link of group.links) byLink.delete(link);
    size -= group.size;
    onGroup(group.entries);
  }

  function link(group: Group, links: string[]): void {
    for (const own of links) {
      if (byLink.get(own) !== group) group.links.push(own);
      byLink.set(own, group);
    }
  }

  function add(entry: LogEntry): void {
    const links = linksOf(entry);
    const related = [...new Set(links.flatMap((own) => byLink.get(own) ?? []))];
    const [group = { entries: [], links: [], size: 0 }, ...smaller] = related.sort(
      (a, b) => b.entries.length - a.entries.length,
    );
    for (const other of smaller) {
      groups.delete(other);
      for (const own of other.entries) group.entries.push(own);
      group.size += other.size;
      link(group, other.links);
    }
    link(group, links);

    const messages = isRequest(entry) ? entry.messages : [entry.result ?? []].flat();
    const fresh = shareHistory(messages, group.entries.findLast(isRequest)?.messages ?? []);
    const own = fresh.reduce((sum, { text }) => sum + text.length, weightOf(messages));
    group.entries.push(entry);
    group.size += own;
    size += own;
    groups.add(group);
    // Many at a time, since a set is slow to find its first item after many have been taken out.
    if (size > most)
      for (const oldest of groups)
        if (size > most * 0.9) release(oldest);
        else break;
  }

  return { add, end: () => groups.forEach(release) };
}

/** About the memory that messages take beside their texts. */
export function weightOf(messages: LoggedMessage[]): number {
  const ofEach = 150;
  return messages.reduce(
    (sum, { calls = [] }) => calls.reduce((own, call) => own + ofEach + (call.arguments?.length ?? 0), sum + ofEach),
    4 * ofEach,
  );
}
