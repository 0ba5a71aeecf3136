import { existsSync } from "node:fs";
import { stringify } from "yaml";
import { z } from "zod";
import type { Case } from "../../core/domain/case.js";
import { readDocument } from "./document.js";
import { checkVersion, requestFormat } from "./stored-case.js";
import { validated } from "./validate.js";

const versionKey = "miscallFailures";
/** Each format only adds keys to a case, and kinds of slip. An earlier one is read as it is. */
const version = 3;

const failure = z.object({
  model: z.string(),
  tool: z.string(),
  path: z.string(),
  kind: z.string(),
  /** The wrong walk of a task. */
  wrong: z.string().optional(),
  fault: z.string(),
  call: z.string(),
  /** In how many of the repeated tries of this very case the failure came back. */
  recurred: z.int(),
  tries: z.int(),
  flaky: z.boolean().optional(),
  case: requestFormat,
});

export type SavedFailure = Omit<z.infer<typeof failure>, "case"> & { case: Omit<Case, "id" | "split" | "saved"> };

export function readSavedFailures(file: string): SavedFailure[] {
  if (!existsSync(file)) return [];
  const document = readDocument(file);
  checkVersion(document, versionKey, version);
  return (validated(z.object({ failures: z.array(failure).nullable() }), document).failures ?? []) as SavedFailure[];
}

export function savedFailuresText(failures: SavedFailure[]): string {
  const heading =
    "# Failures that `miscall hunt` found. Every run sends them first. Commit this file; delete an entry to drop it.\n";
  return heading + stringify({ [versionKey]: version, failures }, { lineWidth: 120, aliasDuplicateObjects: false });
}
