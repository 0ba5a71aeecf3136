import { drawn, fixed } from "../../stock/pool.js";
import { emails, urls } from "../../stock/texts.js";
import type { Field } from "./field.js";
import { clockTimes, days, instants } from "./moments.js";

export const uuids = drawn("uuids");
export const hostnames = fixed("api.example.com", "db1.example.net");
export const ipAddresses = drawn("ipAddresses");
export const regularExpressions = fixed("^error", "TODO|FIXME");

/** Values for each of JSON Schema's formats. */
export const byFormat = new Map<string, (field: Field) => string[]>([
  ["date", days],
  ["date-time", instants],
  ["time", clockTimes],
  ["duration", fixed("PT30M", "PT2H", "P7D")],
  ["email", emails],
  ["uri", urls],
  ["url", urls],
  ["uri-reference", urls],
  ["uuid", uuids],
  ["hostname", hostnames],
  ["ipv4", ipAddresses],
  ["ipv6", fixed("2001:db8::1", "2001:db8:85a3::7334")],
  ["byte", fixed("SGVsbG8gdGVhbQ==")],
  ["json", fixed('{"status": "active"}')],
  ["json-pointer", fixed("/items/0/name")],
  ["regex", regularExpressions],
]);
