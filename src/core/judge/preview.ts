import type { JsonObject } from "../base/json.js";
import { isWritten, type Case } from "../domain/case.js";
import { isPreviewSwitch } from "../world/draft/meaning.js";

/**
 * Whether a model tries a call out as a dry run that nobody asked for. That changes nothing, so it is no slip, and it
 * does not carry the request out either. A written prompt may ask for a dry run that its `expect` does not name.
 */
export function isPreview(values: JsonObject, testCase: Case | undefined): boolean {
  if (!testCase?.asked || isWritten(testCase)) return false;
  const asked = Object.keys(testCase.asked);
  return Object.entries(values).some(
    ([name, value]) => value === true && isPreviewSwitch(name) && !asked.includes(name),
  );
}
