// Which result belongs to which call.
import { groupBy, groupsByKey } from "../base/group-by.js";
import { itemAt } from "../base/item-at.js";
import { equal, parseJson } from "../base/json.js";
import type { LoggedCall, LoggedExecution, LoggedMessage } from "../domain/log.js";

/** The results of a reply's calls, from the messages that follow it. Where the IDs do not tell, the tool's name or the order does. */
export function resultsAt(messages: LoggedMessage[], at: number): (LoggedMessage | undefined)[] {
  const { calls = [] } = itemAt(messages, at);
  const following: LoggedMessage[] = [];
  for (let index = at + 1; calls.length > 0 && index < messages.length; index++) {
    const message = itemAt(messages, index);
    if (message.role === "assistant") break;
    if (message.role === "tool") following.push(message);
  }
  const take = (fits: (result: LoggedMessage) => boolean): LoggedMessage | undefined => {
    const index = following.findIndex(fits);
    return index < 0 ? undefined : following.splice(index, 1)[0];
  };
  const byId = calls.map(({ id }) => (id === undefined ? undefined : take(({ callId }) => callId === id)));
  const isComplete = following.length === byId.filter((result) => !result).length;
  return byId.map((result, index) => {
    const { name, id } = itemAt(calls, index);
    return result ?? take(({ toolName, callId }) => (toolName ? toolName === name : isComplete || !(id && callId)));
  });
}

/** Some SDKs repeat a call under the ID of its item, and its result under that of the call. The second is the one that stays. */
export function mendCallIds(messages: LoggedMessage[]): void {
  for (const [at, { calls = [] }] of messages.entries()) {
    if (!calls.some(({ id }) => !id || id.startsWith("fc_"))) continue;
    for (const [index, result] of resultsAt(messages, at).entries())
      itemAt(calls, index).id = result?.callId ?? calls[index]?.id;
  }
}

/** Hands out the tools' own records, each to the call that it is of. Those that are left had no call in any request. */
export function executionMatcher<T extends LoggedExecution>(
  executions: T[],
): { take(call: LoggedCall): T | undefined; left(): T[] } {
  // Two layers of instrumentation may each record one execution.
  const distinct = groupBy(executions.entries(), ([index, { call, trace }]) =>
    call.id ? `${trace} ${call.id}` : `${index}`,
  ).map(([[, first]]) => first);
  const byName = groupsByKey(distinct, ({ call }) => call.name);
  return {
    take({ id, name, arguments: given = "" }) {
      const own = byName.get(name) ?? [];
      const tests: ((other: LoggedCall) => boolean)[] = [
        (other) => id !== undefined && other.id === id,
        (other) => equal(parseJson(other.arguments ?? "") ?? null, parseJson(given)),
        (other) => !other.id && other.arguments === undefined,
      ];
      for (const test of tests) {
        const index = own.findIndex(({ call }) => test(call));
        if (index >= 0) return own.splice(index, 1)[0];
      }
      return undefined;
    },
    left: () => [...byName.values()].flat().sort((a, b) => (a.time ?? 0) - (b.time ?? 0)),
  };
}
