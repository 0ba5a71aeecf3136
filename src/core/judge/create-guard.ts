import { InputError } from "../base/input-error.js";
import { oversize, type Json } from "../base/json.js";
import type { Violation } from "../domain/violation.js";
import { Undecidable } from "../schema/pattern.js";
import { findTools, readTools } from "../schema/tools.js";
import { correctionMessage, createJudge, type Judgement } from "./judge.js";

export type GuardResult =
  | { ok: true; arguments: Record<string, unknown> }
  | { ok: false; violations: Pick<Violation, "kind" | "path" | "message">[]; message: string };

export interface Guard {
  /** `arguments` is the text that the model sent, or the object that it parsed to. */
  check(call: { name: string; arguments?: unknown }): GuardResult;
}

/** The judge of every run, for use in production. Throws on a schema that cannot be used. */
export function createGuard(tools: unknown, { closeObjects = true }: { closeObjects?: boolean } = {}): Guard {
  const tooLarge = oversize(tools);
  if (tooLarge) throw new InputError(`The tools' JSON ${tooLarge}.`);
  const found = findTools(JSON.parse(JSON.stringify(tools ?? null)) as Json);
  if (found.length === 0) throw new InputError("createGuard found no tools in what it was given.");
  const judge = createJudge(readTools(found), { closeObjects });

  function judgeOrRefuse(name: string, given: unknown): Judgement {
    try {
      const tooDeep = oversize(given);
      if (tooDeep) throw new Undecidable(`the arguments' JSON ${tooDeep}`);
      return judge({ name, arguments: typeof given === "string" ? given : JSON.stringify(given ?? {}) });
    } catch (error) {
      if (!(error instanceof Undecidable)) throw error;
      return {
        violations: [{ kind: "other", path: "", keyword: "", message: `It could not be checked: ${error.message}.` }],
      };
    }
  }

  return {
    check(call) {
      const { violations, parsed } = judgeOrRefuse(call.name, call.arguments);
      if (parsed && violations.length === 0) return { ok: true, arguments: parsed };
      const shown = violations.map(({ kind, path, message }) => ({ kind, path, message }));
      return { ok: false, violations: shown, message: correctionMessage(violations) };
    },
  };
}
