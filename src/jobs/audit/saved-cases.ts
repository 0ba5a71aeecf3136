import { existsSync } from "node:fs";
import { stringify } from "yaml";
import type { AuditSetting } from "../../core/audit/collector.js";
import { increment, zeros } from "../../core/base/counts.js";
import { InputError } from "../../core/base/input-error.js";
import { isObject, type Json, type JsonObject } from "../../core/base/json.js";
import { limits } from "../../core/base/limits.js";
import { valueAt } from "../../core/base/pointer.js";
import { jsonText } from "../../core/base/text.js";
import { signatureKey } from "../../core/domain/signature.js";
import { readDocument, type Document } from "../../io/suite/document.js";
import type { Rule } from "../../core/domain/rule.js";

const heading = `# Failures that \`miscall audit\` found. They hold your users' own words: read them before you commit this file.
# A suite includes them with cases: [{ file: THIS_FILE }]. Delete an entry to drop it.
`;

/** YAML takes more room than JSON, and the file must stay within the limit of what a suite reads. */
const mostCharacters = limits.fileBytes / 2;

/** Once half of the room is used, the rest is kept for faults that have fewer cases than this. */
const fewCases = 3;

export interface CaseSaver {
  add: NonNullable<AuditSetting["onFinding"]>;
  /** `lacking` counts the findings whose conversation the log lacks, and `leftOut` those that there was no room for. */
  result(): { text: string; added: number; lacking: number; leftOut: number };
}

function earlierIn(file: string): { cases: Json[]; tools: Json[]; rules: Json | undefined } {
  const { cases = [], tools = [], rules } = existsSync(file) ? checked(readDocument(file)) : {};
  return { cases: [cases ?? []].flat(), tools: [tools].flat(), rules };
}

function checked({ file, value }: Document): JsonObject {
  const isSaved = (written: Json): boolean => valueAt(written, "/expect/without") !== undefined;
  const { cases = null, generate, tools = [], rules = [], ...others } = isObject(value) ? value : {};
  const isOurs =
    generate === 0 && Object.keys(others).length === 0 && Array.isArray(tools) && [cases ?? []].flat().every(isSaved);
  if (isOurs) return { cases, tools, rules };
  throw new InputError(`${file} is there already, and no audit wrote it. Name another file with --save-cases.`);
}

/** Adds to what earlier audits saved in the file. With the tools and rules in it, the file is a suite by itself too. */
export function caseSaver(file: string, givenRules: Rule[] | undefined): CaseSaver {
  const earlier = earlierIn(file);
  const keyOf = (saved: Json): string => JSON.stringify([valueAt(saved, "/messages"), valueAt(saved, "/expect")]);
  const cases = new Map(earlier.cases.map((saved) => [keyOf(saved), saved]));
  const tools = new Map<Json | undefined, unknown>(earlier.tools.map((tool) => [valueAt(tool, "/name"), tool]));
  const counts = new Map<string, number>();
  const tally = zeros(["added", "lacking", "leftOut"]);
  let size = JSON.stringify(earlier.cases).length;

  return {
    add(signature, definitions, asCase) {
      const isCommon = (counts.get(signatureKey(signature)) ?? 0) >= fewCases;
      const room = (isCommon ? mostCharacters / 2 : mostCharacters) - size;
      if (room <= 0) return void tally.leftOut++;
      const saved = asCase();
      if (!saved) return void tally.lacking++;
      if (cases.has(keyOf(saved))) return;
      const length = Buffer.byteLength(JSON.stringify(saved));
      if (size + length > mostCharacters) return void tally.leftOut++;
      cases.set(keyOf(saved), saved);
      size += length;
      tally.added++;
      increment(counts, signatureKey(signature));
      for (const { readOnly, ...definition } of definitions)
        tools.set(definition.name, {
          ...definition,
          ...(readOnly !== undefined && { annotations: { readOnlyHint: readOnly } }),
        });
    },
    result() {
      const isAboutSavedTools = ({ tool, after }: Rule): boolean => [tool, ...after].every((name) => tools.has(name));
      const suite = {
        generate: 0,
        rules: givenRules?.filter(isAboutSavedTools) ?? earlier.rules,
        cases: [...cases.values()],
        tools: tools.size > 0 ? [...tools.values()] : undefined,
      };
      const text = /\.json$/i.test(file)
        ? jsonText(suite, 1)
        : heading + stringify(suite, { lineWidth: 0, aliasDuplicateObjects: false });
      return { text, ...tally };
    },
  };
}
