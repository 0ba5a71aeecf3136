import { InputError } from "../../core/base/input-error.js";
import type { JsonObject } from "../../core/base/json.js";
import { child, valueAt } from "../../core/base/pointer.js";
import type { Environment } from "../../core/base/secrets.js";
import { counted } from "../../core/base/text.js";
import { placeIn } from "../../io/suite/document.js";
import { openSuite, suiteOf, type LoadedSuite, type Overrides } from "../../io/suite/load.js";
import { checkFor } from "./setting.js";
import { sifted } from "./sift.js";

/** Loads a suite. Where its world does not load, the error names all that is stale or wrong in it, and not only the first. */
export async function loadNamingAllFaults(
  target: string | object,
  given: Overrides,
  env: Environment,
): Promise<LoadedSuite> {
  const opened = await openSuite(target, given, env);
  try {
    return await suiteOf(opened, target, given);
  } catch (error) {
    const { written, tools, names } = opened;
    // What a world says of a tool that is left out is not stale.
    if (!(error instanceof InputError) || !written.world || tools.length < names.length) throw error;
    const { document, pointer } = written.world;
    const setting = { tools, closeObjects: true, wordings: [] };
    const { faults } = await sifted(valueAt(document.value, pointer) as JsonObject, checkFor(setting));
    if (faults.length < 2) throw error;
    const lines = faults.map(
      ({ keys, message }) => `  - ${placeIn(document, keys.reduce(child, pointer))}: ${message}`,
    );
    throw new InputError(
      [`${counted(faults.length, "thing")} in the world no longer fit the tools, or never did:`, ...lines].join("\n"),
    );
  }
}
