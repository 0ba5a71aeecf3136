import type { Json } from "../base/json.js";
import type { Note } from "../domain/case.js";
import type { Site } from "../schema/sites.js";
import type { WorldTool } from "../world/world.js";

/** One change to arguments that are otherwise valid. */
export interface Mutation {
  /** The keyword that it sets out to break; none for a control. */
  keyword?: string;
  /** `undefined` withholds the value. */
  value: Json | undefined;
  /** Where, if not at the site itself. */
  path?: string;
  note?: Note;
  /** Other values that the request needs in order to make sense, by path. */
  alongside?: [string, Json][];
  /** Another tool to ask for, and the place of the one value that is kept for it. */
  tool?: { name: string; naming?: string };
  /** It sets out to break one of the suite's rules, and to keep to the schema. */
  rule?: true;
}

/** A strategy only proposes. Each mutation is put to the judge, and kept if it does what it says. */
export interface Strategy {
  name: string;
  /** It gets a case in only one round of this many, after the first. For strategies that apply almost everywhere. */
  every?: number;
  /** The site and `tool` have what the suite's rules allow, and `shipped` has the schema that the model sees. */
  mutations(site: Site, tool: WorldTool, shipped?: WorldTool): Mutation[];
}
