import { InputError } from "../../core/base/input-error.js";
import type { JsonObject } from "../../core/base/json.js";
import type { Suite } from "../../core/domain/suite.js";
import type { Tool } from "../../core/schema/tools.js";
import type { Declarations } from "../../core/world/declared.js";
import { worldOf } from "../../core/world/describe.js";
import type { World } from "../../core/world/world.js";
import type { SuiteFile } from "../../io/suite/format.js";
import { declarationsOf } from "../../io/suite/world/declarations.js";
import { writtenWorldOf } from "../../io/suite/world/read.js";
import type { Check } from "./sift.js";

// A suite's tools and prompt, for which worlds are tried out.

export interface WorldSetting extends Pick<Suite, "system" | "closeObjects" | "wordings"> {
  tools: Tool[];
}

const label = "the world";

/** What a world declares, as a suite would load it. It throws an InputError at its first mistake. */
export async function declarationsIn(world: JsonObject, { tools, system }: WorldSetting): Promise<Declarations> {
  const document = { file: label, value: { world }, lineOf: () => undefined };
  const written = await writtenWorldOf({ world } as Partial<SuiteFile>, document, ".");
  return declarationsOf({ file: {}, document, written, tools, names: tools.map(({ name }) => name) }, { system });
}

/** The check that a suite's `world` gets. A message then leaves out the place, which the sifting knows better. */
export function checkFor(setting: WorldSetting, further?: (world: World) => string | undefined): Check {
  return async (world) => {
    try {
      const declarations = await declarationsIn(world, setting);
      return further?.(worldOf(setting.tools, declarations));
    } catch (error) {
      if (error instanceof InputError) return error.message.replace(`${label}: `, "").replace('"world.', '"');
      throw error;
    }
  };
}
