import { randomUUID } from "node:crypto";
import { bigIntegersIn, isRoundedByParsing } from "../base/big-integers.js";
import { InputError } from "../base/input-error.js";
import { oversize, type Json } from "../base/json.js";
import type { Violation } from "../domain/violation.js";
import {
  isLoose,
  jsonSchemaOf,
  noJsonSchemaFor,
  plainToolOf,
  toolsBeyondJson,
  type LibraryTool,
} from "../schema/library-tools.js";
import { Undecidable } from "../schema/pattern.js";
import { findTools, readTools } from "../schema/tools.js";
import { correctionMessage, createJudge, type Judgement } from "./call.js";

export type GuardResult =
  | { ok: true; arguments: Record<string, unknown> }
  | { ok: false; violations: Pick<Violation, "kind" | "path" | "message">[]; message: string };

export interface Guard {
  /** `arguments` is the text that the model sent, or the object that it parsed to. */
  check(call: { name: string; arguments?: unknown }): GuardResult;
}

/** Marks the digits of a BigInt while they pass through JSON.stringify as a string. */
const bigIntMark = randomUUID();

/** Arguments that the caller has parsed already, as JSON text again. */
function argumentsAsText(given: unknown): string {
  if (typeof given === "string") return given;
  const tooDeep = oversize(given);
  if (tooDeep) throw new Undecidable(`the arguments' JSON ${tooDeep}`);
  try {
    const text = JSON.stringify(given ?? {}, (_, value: unknown) =>
      typeof value === "bigint" ? `${bigIntMark}${value}` : value,
    );
    return text.replace(new RegExp(`"${bigIntMark}(-?\\d+)"`, "g"), "$1");
  } catch {
    throw new Undecidable("the arguments have no form in JSON");
  }
}

function tooLargeToHandBack([path, digits]: [string, string]): Violation {
  const message = `Got ${digits}, which would be rounded. Expected an integer of at most ${Number.MAX_SAFE_INTEGER}, either way from 0.`;
  return { kind: "range", path, keyword: "", message };
}

function plainToolWithoutWaiting(tool: LibraryTool): Json {
  try {
    const schema = jsonSchemaOf(tool.schema);
    if (isLoose(schema) && typeof schema.then === "function") throw new Error("it is a promise, so await it first");
    return plainToolOf(tool, schema);
  } catch (error) {
    throw noJsonSchemaFor(tool, error);
  }
}

function asJson(given: unknown): Json {
  const tools: unknown = typeof given === "function" ? given({}) : given;
  if (tools instanceof Promise) throw new InputError("createGuard cannot wait for the tools. Await them first.");
  const ofLibrary = toolsBeyondJson(tools);
  if (ofLibrary.length > 0) return ofLibrary.map(plainToolWithoutWaiting);
  const tooLarge = oversize(tools);
  if (tooLarge) throw new InputError(`The tools' JSON ${tooLarge}.`);
  return JSON.parse(JSON.stringify(tools ?? null)) as Json;
}

/** The judge of every run, for use in production. Throws on a schema that cannot be used. */
export function createGuard(tools: unknown, { closeObjects = true }: { closeObjects?: boolean } = {}): Guard {
  const found = findTools(asJson(tools));
  if (found.length === 0) throw new InputError("createGuard found no tools in what it was given.");
  const judge = createJudge(readTools(found), { closeObjects });

  function judgeOrRefuse(name: string, given: unknown): Judgement {
    try {
      const text = argumentsAsText(given);
      const judgement = judge({ name, arguments: text });
      const rounded = judgement.parsed ? bigIntegersIn(text).filter(([, digits]) => isRoundedByParsing(digits)) : [];
      return { ...judgement, violations: [...judgement.violations, ...rounded.map(tooLargeToHandBack)] };
    } catch (error) {
      if (!(error instanceof Undecidable)) throw error;
      return {
        violations: [{ kind: "other", path: "", keyword: "", message: `It could not be checked: ${error.message}.` }],
      };
    }
  }

  return {
    check(call) {
      const { violations, parsed } = judgeOrRefuse(String(call.name), call.arguments);
      if (parsed && violations.length === 0) return { ok: true, arguments: parsed };
      const shown = violations.map(({ kind, path, message }) => ({ kind, path, message }));
      return { ok: false, violations: shown, message: correctionMessage(violations) };
    },
  };
}
