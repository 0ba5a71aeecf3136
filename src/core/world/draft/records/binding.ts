import { distinct, withoutUndefined } from "../../../base/json.js";
import { isMoment } from "../../../base/moments.js";
import { squash, wordsOf } from "../../../base/names.js";
import { anyIndex } from "../../../base/pointer.js";
import { isAction, isLookUp, type Binding, type ToolBinding } from "../../../domain/world.js";
import { outputSchemaOf } from "../../../schema/output-schema.js";
import { isAlwaysRequired, isProperty, parametersOf, type Site } from "../../../schema/sites.js";
import { effectsOf } from "../../calls.js";
import { declaredAt } from "../../declared.js";
import { fieldNamesOf, type WorldRecord, type WorldTool } from "../../world.js";
import type { Draft } from "../draft.js";
import { endsInNoun, subjectOf } from "../links/subject.js";
import { isMoneyName, isStateWord, isTextToReplace } from "../meaning.js";
import { namedVerbOf } from "../stance.js";
import { sentencesOf } from "../words.js";
import { stateFieldAmong } from "./record.js";
import type { KeyParameter, RecordsDraft } from "./records.js";
import { resultShapeOf } from "./result-shape.js";
import { amountOf, fieldParametersOf } from "./roles.js";
import { namedFactsOf } from "./sample-result.js";

// What a tool and its parameters do to the rows.

/** Whoever lacks the ID cannot call a look-up that requires it. */
function sourcesOfKey({ tool, site, record, from }: KeyParameter, records: RecordsDraft): string[] {
  const { tools: declared = {} } = tool.world.declared;
  const written = declaredAt(declared[tool.name] ?? {}, site.path).from;
  const stated = records.toolsOf(record).filter((other) => {
    const needsIt = records.keysOf(other).some((key) => key.record === record && isAlwaysRequired(key.site));
    return declared[other.name]?.record === record && effectsOf(other).every(isLookUp) && !needsIt;
  });
  return written ?? distinct([...from, ...stated.map(({ name }) => name)]);
}

function bindingOfKey(key: KeyParameter, own: WorldRecord | undefined, records: RecordsDraft): Binding {
  const { tool, site, record: ref } = key;
  const parents = Object.entries(own?.refs ?? {}).filter(([, parent]) => parent === ref);
  const [field] = parents.find(([name]) => name === site.name) ?? (ref === own?.name ? [] : (parents[0] ?? []));
  // The parent of a task is another task, and not the one that the call is about.
  if (ref === own?.name && wordsOf(site.name)[0] === "parent")
    return { ref, from: sourcesOfKey(key, records), field: site.name };
  const isAboutItsRow =
    isProperty(site) && (effectsOf(tool).includes("list") || !isLookUp(effectsOf(tool)[0] ?? "act"));
  return withoutUndefined({ ref, from: sourcesOfKey(key, records), field: isAboutItsRow ? field : undefined });
}

function bindingsOfFields(tool: WorldTool, record: WorldRecord): [string, Binding][] {
  const fields = fieldNamesOf(record);
  // In a declared record, a parameter with a field's name is that field, whatever the name.
  const named =
    record.samples.length > 0 && tool.facts.effect !== "act"
      ? parametersOf(tool).map((site) => ({ site, field: site.name }))
      : [];
  const moment =
    record.label.find((field) => isMoment(record.fields[field]?.[0] ?? record.samples[0]?.[field])) ?? record.day;
  const gainsFields = record.samples.length === 0 && !effectsOf(tool).every(isLookUp);
  return [...fieldParametersOf(tool), ...named].flatMap(({ site, field, ...rest }): [string, Binding][] => {
    if ("op" in rest) return moment === undefined ? [] : [[site.path, { field: moment, op: rest.op }]];
    const known = fields.find((own) => squash(own) === squash(field ?? "")) ?? (gainsFields ? field : undefined);
    return known === undefined ? [] : [[site.path, { field: known }]];
  });
}

/** A refund is no more than the order was worth, and in its currency. An edit replaces a text that is there. */
function boundsOf(tool: WorldTool, record: WorldRecord): [string, Binding][] {
  const fields = fieldNamesOf(record);
  const amount = tool.facts.effect === "act" ? amountOf(tool) : undefined;
  const total = fields.find((field) => isMoneyName(field) && typeof record.fields[field]?.[0] === "number");
  const within = ({ name, path }: Site): string | undefined => {
    if (path === amount?.path) return total;
    if (amount && name === "currency") return fields.find((field) => field === name);
    return isTextToReplace(name) ? fields.find((field) => /^(content|text|body)$/.test(field)) : undefined;
  };
  return parametersOf(tool).flatMap((site): [string, Binding][] =>
    within(site) ? [[site.path, { within: within(site) }]] : [],
  );
}

/** `cancel_pending_order` takes an order that is pending, and leaves it cancelled. */
function statesOf(tool: WorldTool, record: WorldRecord): Pick<ToolBinding, "expects" | "sets"> {
  const field = stateFieldAmong(Object.keys(record.fields));
  const [states, verb] = [record.fields[field ?? ""] ?? [], namedVerbOf(tool.name)?.verb ?? ""];
  const words = wordsOf(`${tool.name} ${sentencesOf(tool.description ?? "")[0]?.slice(0, 40) ?? ""}`);
  const after = states.find((state) => squash(`${state as string}`).startsWith(verb.replace(/e$/, "")));
  const stateWords =
    field === undefined ? words.filter(isStateWord) : states.filter((state) => words.includes(`${state as string}`));
  const before = stateWords.find((state) => state !== after);
  const isOpen = field === undefined && !outputSchemaOf(tool) && record.samples.length === 0;
  const usualAfter = isOpen ? stateAfter(verb) : undefined;
  const isAboutRow =
    endsInNoun(subjectOf(tool.name).words, record.name.split("_")) || subjectOf(tool.name).words.length < 2;
  const sets = tool.facts.effect === "act" && isAboutRow && verb !== "" ? (after ?? usualAfter) : undefined;
  return withoutUndefined({
    expects: before === undefined || (field === undefined && !isOpen) ? undefined : { [field ?? "status"]: before },
    sets: sets === undefined ? undefined : { [field ?? "status"]: sets },
  });
}

function stateAfter(verb: string): string | undefined {
  if (verb === "cancel") return "cancelled";
  return /^(close|archive|refund|resolve|approve|reject|complete|finalize|void|merge|publish|suspend)$/.test(verb)
    ? `${verb.replace(/e$/, "")}ed`
    : undefined;
}

export function draftBinding(tool: WorldTool, records: RecordsDraft, draft: Draft): ToolBinding {
  const declared = draft.declared.tools?.[tool.name] ?? {};
  const name = records.recordOf(tool);
  const [main] = typeof name === "object" ? Object.values(name) : [name];
  const record = main === undefined ? undefined : tool.world.record(main);
  const acts = record !== undefined && effectsOf(tool).every((effect) => isAction(effect) && effect !== "create");
  const parameters = Object.fromEntries([
    ...(record ? bindingsOfFields(tool, record) : []),
    ...(record && acts ? boundsOf(tool, record) : []),
    ...records.keysOf(tool).map((key) => [anyIndex(key.site.path), bindingOfKey(key, record, records)] as const),
  ]);
  for (const [path, { as, field, op, within }] of Object.entries(declared.parameters ?? {})) {
    const own = withoutUndefined({ as, field, op, within });
    const at = parameters[`${path}/*`]?.ref && as ? `${path}/*` : path;
    if (Object.keys(own).length > 0) parameters[at] = { ...parameters[at], ...(field && { op: undefined }), ...own };
  }
  const givesOnlyId =
    record && tool.facts.effect === "read" && /^(find|get) \w+ id( by| from|$)/.test(wordsOf(tool.name).join(" "));
  const facts = tool.facts.effect === "read" && !record ? namedFactsOf(tool) : {};
  const { expects, sets, computes, returns, result } = declared;
  return withoutUndefined({
    record: name,
    ...(record && acts && statesOf(tool, record)),
    returns: givesOnlyId && !outputSchemaOf(tool) ? record.id : undefined,
    result: resultShapeOf(tool, records, draft) ?? (Object.keys(facts).length > 0 ? { sample: facts } : undefined),
    ...withoutUndefined({ expects, sets, computes, returns, result }),
    parameters,
  });
}
