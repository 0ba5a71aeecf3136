import { InputError } from "../../core/base/input-error.js";
import { suggestion } from "../../core/base/nearest.js";
import type { Wording } from "../../core/domain/case.js";
import { placeholders, placeholdersIn } from "../../core/generate/wording.js";
import { readDocument } from "./document.js";
import type { SuiteFile } from "./format.js";
import { shippedFile } from "./shipped-file.js";

function check({ name, text, toolResult = "" }: Wording, others: Wording[]): void {
  const used = placeholdersIn(`${text} ${toolResult}`);
  const unknown = used.find((placeholder) => !placeholders.includes(placeholder));
  if (unknown)
    throw new InputError(
      `the wording "${name}" has an unknown placeholder {${unknown}}. ${suggestion(unknown, placeholders)}`,
    );
  if (used.includes("request") && (used.length > 1 || toolResult))
    throw new InputError(
      `the wording "${name}" has {request}, which is the whole request. It can have no other placeholder, and no toolResult.`,
    );
  for (const needed of [
    ["task", "Task", "tool", "request"],
    ["details", "sentences", "lines", "pairs", "request"],
  ]) {
    if (needed.some((placeholder) => used.includes(placeholder))) continue;
    throw new InputError(`the wording "${name}" does not state the request. It needs one of {${needed.join("}, {")}}.`);
  }
  if (others.some((other) => other.name === name || (other.text === text && (other.toolResult ?? "") === toolResult))) {
    throw new InputError(`the wording "${name}" has the name or the text of another. The splits share no wording.`);
  }
}

/** The wordings that ship, and the suite's own. */
export function wordingsWith(own: SuiteFile["wordings"] = []): Wording[] {
  const wordings = (["dev", "held-out"] as const).flatMap((split) => {
    const shipped = readDocument(shippedFile(`prompts/${split}.yaml`)).value as unknown as Wording[];
    return shipped.map((wording) => ({ ...wording, split }));
  });
  for (const written of own) {
    const wording: Wording = { split: "dev", ...written };
    check(wording, wordings);
    wordings.push(wording);
  }
  return wordings;
}
