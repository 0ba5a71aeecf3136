import { createJiti } from "jiti";
import { resolve } from "node:path";
import { InputError, messageOf } from "../../core/base/input-error.js";

/** Imports JavaScript or TypeScript, on any Node. */
export async function importModule(file: string): Promise<Record<string, unknown>> {
  try {
    return await createJiti(import.meta.url, { fsCache: false, interopDefault: false }).import(resolve(file));
  } catch (error) {
    throw new InputError(`${file} could not be imported: ${messageOf(error).split("\nRequire stack")[0]}`);
  }
}
