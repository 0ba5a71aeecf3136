import { InputError } from "../../../core/base/input-error.js";
import { suggestion } from "../../../core/base/nearest.js";
import { exportedValue, importModule } from "./import.js";

export async function exportedPrompt(file: string, name: string | undefined): Promise<string> {
  const exported = await importModule(file);
  const names = Object.keys(exported);
  const usual = names.length === 1 ? names[0] : ["system", "default"].find((key) => names.includes(key));
  const key = name ?? usual;
  if (key === undefined || !names.includes(key))
    throw new InputError(
      `${file} ${key ? `does not export "${key}"` : 'has no clear prompt, so name one with "export"'}. ${suggestion(key ?? "", names)}`,
    );
  const text = await exportedValue(exported, key, file);
  if (typeof text !== "string")
    throw new InputError(`"${key}" of ${file} is neither a text nor a function that returns one.`);
  return text;
}
