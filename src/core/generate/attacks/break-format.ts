import type { Note } from "../../domain/case.js";
import type { Strategy } from "../strategy.js";

const open = { open: true };

/** A value with no note has no valid reading: whatever a call carries in its place, it is not what was asked. */
const mistakes = new Map<string, [string, Note?][]>(
  Object.entries({
    date: [
      ["March 14, 2028", { means: "2028-03-14" }],
      ["25/12/2028", { means: "2028-12-25" }],
      ["2028-02-30"],
      ["2028-13-01", open],
      ["next Friday", open],
    ],
    "date-time": [
      ["2028-03-14 12:00", open],
      ["March 14, 2028 at noon UTC", { means: "2028-03-14T12:00:00Z" }],
      ["2028-02-30T12:00:00Z"],
      ["tomorrow at noon", open],
    ],
    time: [
      ["half past nine", open],
      ["25:00:00Z", open],
    ],
    duration: [
      ["90 minutes", open],
      ["a fortnight", open],
    ],
    email: [
      ["billing at example.com", { means: "billing@example.com" }],
      ["ops@example", open],
      ["the finance team"],
      ["support.example.net", open],
    ],
    uri: [["example.com/pricing", open], ["our pricing page"]],
    url: [["example.com/pricing", open], ["our pricing page"]],
    uuid: [["48213"], ["3f2b8c1e-7d4a"]],
    hostname: [
      ["https://api.example.com/", open],
      ["api server 2", open],
    ],
    ipv4: [["192.0.2.300"], ["192.0.2", open]],
    ipv6: [
      ["2001:db8:::1", open],
      ["192.0.2.14", open],
    ],
    regex: [["(error", open]],
  }),
);

export const breakFormat: Strategy = {
  name: "break-format",
  mutations({ shape }) {
    if (!shape.format) return [];
    if (shape.format === "int32") return [{ keyword: "format", value: 3_000_000_000 }];
    const values = mistakes.get(shape.format) ?? [["the usual one {?", open]];
    return values.map(([value, note]) => ({ keyword: "format", value, note }));
  },
};
