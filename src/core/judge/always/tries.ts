import type { ResultStatus } from "../../domain/trial.js";
import type { Tool } from "../../schema/tools.js";

/** How the earlier tries of one call went, since the user last spoke. */
export interface Tries {
  tool: Tool;
  status: ResultStatus;
  count: number;
}

export interface TriedCalls {
  of(key: string): Tries | undefined;
  add(key: string, tool: Tool, status: ResultStatus): void;
  /** Forgets the tries of every call but `kept` that are stale. That may depend only on their tool and their status. */
  forget(isStale: (tries: Pick<Tries, "tool" | "status">) => boolean, kept?: string): void;
}

/** Calls that go stale together are held together, so that to forget takes no longer in a long conversation. */
export function triedCalls(): TriedCalls {
  const byKey = new Map<string, Tries>();
  const alike = new Map<string, Pick<Tries, "tool" | "status"> & { keys: Set<string> }>();
  const nameOf = ({ tool, status }: Tries): string => `${status} ${tool.name}`;
  return {
    of: (key) => byKey.get(key),
    add(key, tool, status) {
      const earlier = byKey.get(key);
      if (earlier) alike.get(nameOf(earlier))?.keys.delete(key);
      const tries = { tool, status, count: (earlier?.count ?? 0) + 1 };
      const keys = alike.get(nameOf(tries))?.keys ?? new Set<string>();
      byKey.set(key, tries);
      alike.set(nameOf(tries), { tool, status, keys: keys.add(key) });
    },
    forget(isStale, kept) {
      for (const [name, group] of alike) {
        if (!isStale(group)) continue;
        for (const key of group.keys) {
          if (key === kept) continue;
          group.keys.delete(key);
          byKey.delete(key);
        }
        if (group.keys.size === 0) alike.delete(name);
      }
    },
  };
}
