import { brief } from "../../base/json.js";
import type { Tool } from "../../schema/tools.js";
import { callInnards, callOpening } from "../call-markup.js";
import { checkEachValue } from "../evidence.js";

/** A closing tag with a parameter's name that nothing opened: the model has ended the value in markup of its own. */
function strayClosingTag(text: string, { schema }: Tool): string | undefined {
  const names = [...(schema.properties?.keys() ?? [])];
  const name = names.find((known) => text.includes(`</${known}>`) && !text.includes(`<${known}`));
  return name && `</${name}>`;
}

/** A text that holds the markup of a call, which then has usually swallowed the next parameter. */
export const markupInText = checkEachValue((value, _, { tool, told }) => {
  if (typeof value !== "string" || !/[<[=`]/.test(value)) return undefined;
  const found = (callOpening.exec(value) ?? callInnards.exec(value))?.[0] ?? strayClosingTag(value, tool);
  if (found === undefined || told.includes(found)) return undefined;
  return { kind: "markup", message: `The text holds ${brief(found)}, which is the markup of a call.` };
});
