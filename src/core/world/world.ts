import { distinct, type Json, type JsonObject } from "../base/json.js";
import type { Rule } from "../domain/rule.js";
import type { DeclaredWorld, Embedded, ParameterFacts, Row, ToolBinding, ToolFacts } from "../domain/world.js";
import type { Schema } from "../schema/schema.js";
import type { Tool } from "../schema/tools.js";
import type { Voice } from "./voice.js";

// The world as the rest of miscall consults it. A fact is worked out when it is first asked for, since a run of a large
// catalog needs few of them.

/** One place in a tool's arguments. */
export interface Parameter extends ParameterFacts {
  /** An item has the name of its list. */
  name: string;
  shapes: Schema[];
  description: string;
  isRequired: boolean;
}

/** The values that a place may be given. They are `blind` where nothing says what the place is for. */
export interface Choices {
  values: Json[];
  isBlind: boolean;
}

/** One of the things that a tool can do, chosen by a parameter such as `method`. */
export interface Mode {
  /** The parameter that chooses, and its value. */
  key: string;
  value: string;
  /** The parameters that it requires. */
  needs: string[];
  /** Those that belong to other modes only. */
  excludes: string[];
}

/** How the members of one object in a tool's arguments bear on each other. */
export interface Members {
  /** Most objects have none. */
  modes: Mode[];
  /** The two ends of each span, the earlier first. */
  spans: [string, string][];
  /** Whether a request may ask for this optional member, whatever else it asks for. */
  standsAlone(key: string): boolean;
  /** Values that were drawn one by one, changed so that they make sense together. */
  agreed(values: JsonObject): JsonObject;
}

export interface WorldRecord {
  name: string;
  /** The field that holds a row's ID, and those that it is unique only along with. */
  id: string;
  scope: string[];
  /** The fields by which a person names a row. */
  label: string[];
  /** The day on which a row came to be, which tells two of one name apart. */
  day?: string;
  /** The field into which people write requests, if its rows are messages or the like. */
  inbox?: string;
  /** The record that each of these fields refers to. */
  refs: Record<string, string>;
  embeds: Record<string, Embedded>;
  holds?: string;
  samples: Row[];
  ids: Json[];
  /** What the fields of made rows hold. Row number N has the Nth value of each. */
  fields: Record<string, Json[]>;
  /** Families of labels that are alike at a glance. */
  twins: Row[][];
  /** A user makes its ID up, as with a file's name, and no tool gives it one. */
  isNamed: boolean;
}

/** What the rules say of one tool. */
export interface ToolRules {
  all: Rule[];
  matches: Schema[];
  /** Of each group, one tool must have succeeded before it. */
  after: string[][];
  /** The tools that it must be called before, directly or by way of others. */
  before: string[];
}

/** Its schema has its keys in a fixed order, so that how they were written has no say in a case. */
export interface WorldTool extends Tool {
  world: World;
  facts: ToolFacts;
  rules: ToolRules;
  binding(): ToolBinding;
  /** `path` points below the top of the arguments. */
  parameter(path: string): Parameter;
  /** The values that the world declares for a place, whatever its shape. */
  declaredValues(path: string): Json[] | undefined;
  /** `shape` is no object and no list. */
  choices(shape: Schema, path: string): Choices;
  members(shape: Schema, path: string): Members;
}

export interface World extends Pick<DeclaredWorld, "now" | "locale" | "user"> {
  /** By name. */
  tools: WorldTool[];
  tool(name: string): WorldTool | undefined;
  recordNames(): string[];
  /** The tools whose calls, or some of them, are about a record. */
  toolsOf(record: string): WorldTool[];
  /** Whether the suite's `results` gives the tool something that no rows can be put into. */
  hasFixedResult(tool: WorldTool): boolean;
  record(name: string): WorldRecord;
  placeholders: string[];
  /** All that the suite says, in the keys of a world. */
  declared: DeclaredWorld;
  /** There is a system prompt, and nothing says whom it speaks to or what it forbids. */
  hasUnstatedPolicy: boolean;
  system: string;
  voice?: Voice;
}

/** For a name that miscall itself has given. */
export function toolNamed(world: World, name: string): WorldTool {
  const tool = world.tool(name);
  if (!tool) throw new RangeError(`There is no tool ${name}.`);
  return tool;
}

export function fieldNamesOf({ id, scope, samples, fields, refs }: WorldRecord): string[] {
  return distinct([id, ...scope, ...samples.flatMap(Object.keys), ...Object.keys(fields), ...Object.keys(refs)]);
}
