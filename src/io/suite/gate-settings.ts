import { InputError } from "../../core/base/input-error.js";
import { suggestion } from "../../core/base/nearest.js";
import { child, withValueAt } from "../../core/base/pointer.js";
import { metricNames, type KnownFailure, type Suite } from "../../core/domain/suite.js";
import { placeIn, type Document } from "./document.js";
import type { SuiteFile } from "./format.js";

type GateSettings = Pick<Suite, "thresholds" | "toolThresholds" | "minFamilies" | "known">;

/**
 * The suite without the thresholds that have nothing written after them. YAML reads those as `null`, which would turn
 * them off: only a `null` that is written out may do that.
 */
export function withoutBlankThresholds(document: Document): Document {
  const blanks = [...(document.written ?? [])].filter(
    ([at, text]) => text === "" && /^(\/models\/\d+)?\/thresholds(\/|$)/.test(at),
  );
  return { ...document, value: blanks.reduce((value, [at]) => withValueAt(value, at, undefined), document.value) };
}

function checkKnown(known: KnownFailure[], document: Document): void {
  const index = known.findIndex(({ tool, path, kind, case: id }) => (tool ?? path ?? kind ?? id) === undefined);
  if (index < 0) return;
  throw new InputError(
    `${placeIn(document, child("/known", index))}: an entry of "known" needs a "tool", a "path", a "kind" or a "case", or it would accept every failure.`,
  );
}

/** `names` are those of all the tools that the suite's sources have. */
export function gateSettingsOf(file: Partial<SuiteFile>, names: string[], document: Document): GateSettings {
  const allOff = Object.fromEntries(metricNames.filter((name) => name !== "unjudged").map((name) => [name, null]));
  const { tools: toolThresholds = {}, minFamilies = file.minFamilies, ...thresholds } = file.thresholds ?? {};
  const stranger = Object.keys(toolThresholds).find((name) => !names.includes(name));
  if (stranger)
    throw new InputError(
      `${placeIn(document, "/thresholds/tools")}: there is no tool "${stranger}". ${suggestion(stranger, names)}`,
    );
  const known = file.known ?? undefined;
  checkKnown(known ?? [], document);
  return {
    thresholds: file.thresholds === null ? allOff : thresholds,
    toolThresholds,
    minFamilies: minFamilies ?? 1,
    known,
  };
}
