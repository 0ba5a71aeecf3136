import type { Json } from "../../base/json.js";
import { fixed, type Pool } from "./pool.js";

/** Values that belong together, a row for each record. Fields of one object take theirs from one row. */
export type Table = Json[][];

/** City, country, its code, state, county, time zone, latitude, longitude. A library's cities are made up. */
export const places: Table = [
  ["Denver", "United States", "US", "Colorado", "Denver County", "America/Denver", 39.74, -104.99],
  ["Toronto", "Canada", "CA", "Ontario", "York County", "America/Toronto", 43.65, -79.38],
  ["Dublin", "Ireland", "IE", "Leinster", "County Dublin", "Europe/Dublin", 53.35, -6.26],
  ["Sydney", "Australia", "AU", "New South Wales", "Cumberland County", "Australia/Sydney", -33.87, 151.21],
  ["Nairobi", "Kenya", "KE", "Nairobi Province", "Nairobi County", "Africa/Nairobi", -1.29, 36.82],
];

/** What an edit replaces, and with what. */
export const edits: Table = [
  ["timeout = 30", "timeout = 60"],
  ["Draft version", "Final version"],
  ["retries: 2", "retries: 5"],
];

/** A Kubernetes kind, and its API version. */
export const resourceKinds: Table = [
  ["Deployment", "apps/v1"],
  ["StatefulSet", "apps/v1"],
  ["Pod", "v1"],
  ["Service", "v1"],
  ["Ingress", "networking.k8s.io/v1"],
];

/** An element of a web page, and its selector. */
export const pageElements: Table = [
  ["Search field", "#search"],
  ["Comment box", "#comment"],
  ["Team menu", "#team"],
];

/** A cloud service, and something to ask of it. */
export const cloudCalls: Table = [
  ["ec2", "describe-instances"],
  ["lambda", "list-functions"],
];

export const tables = [places, edits, resourceKinds, pageElements, cloudCalls];

export function column(table: Table, index: number): Pool<Json> {
  return fixed(...table.flatMap((row) => row.slice(index, index + 1)));
}
