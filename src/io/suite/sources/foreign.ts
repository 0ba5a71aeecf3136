// Files that people take for a source of tools, and that are none. Each message says how to get the tools out.
import { dirname, relative } from "node:path";
import { InputError } from "../../../core/base/input-error.js";
import { isObject } from "../../../core/base/json.js";
import { valueAt } from "../../../core/base/pointer.js";
import { shellWord } from "../../../core/base/text.js";
import { placeIn, type Document } from "../document.js";
import { relativeTo } from "../tools.js";

const pythonSteps = (
  file: string,
  module: string,
): string => `${file} is Python, which miscall does not run. Get the tools out like this:

An MCP server: let miscall start it.
  miscall init --mcp ${shellWord(`python ${shellWord(file)}`)}

Otherwise, write the tools to a file, and give miscall tools.json. Put your own variable in place of "tools" or "agent".
LangChain:
  python -c "import json; from ${module} import tools; from langchain_core.utils.function_calling import convert_to_openai_tool as c; print(json.dumps([c(t) for t in tools]))" > tools.json
OpenAI Agents SDK:
  python -c "import json; from ${module} import agent; print(json.dumps([dict(name=t.name, description=t.description, parameters=t.params_json_schema) for t in agent.tools]))" > tools.json
A list of dicts:
  python -c "import json; from ${module} import tools; print(json.dumps(tools))" > tools.json
Anything else: log one request that your agent sends to its model, and give miscall that JSON.`;

export function refusePython(file: string): void {
  if (!/\.py$/i.test(file)) return;
  const module = relative(".", file).slice(0, -".py".length).replace(/[/\\]/g, ".");
  throw new InputError(pythonSteps(file, /^\w[\w.]*$/.test(module) ? module : "your_module"));
}

export function refusePromptfoo(document: Document): void {
  const { file, value } = document;
  if (!isObject(value) || value.tools !== undefined || (value.prompts ?? value.tests) === undefined) return;
  const key = ["providers", "targets"].find((own) => value[own] !== undefined);
  if (!key) return;
  const pointers = [value[key]]
    .flat()
    .flatMap((_, index) => ["tools", "functions"].map((list) => `/${key}/${index}/config/${list}`));
  const pointer = pointers.find((own) => valueAt(value, own) !== undefined);
  const opening = `${file} is a promptfoo config, and miscall needs only its tools.`;
  if (!pointer)
    throw new InputError(
      `${opening} No provider has "config.tools", so give miscall the file, module or MCP server that defines them.`,
    );
  const [tools] = [valueAt(value, pointer)].flat();
  if (typeof tools === "string") {
    const source = relativeTo(dirname(file), tools.replace(/^file:\/\/|:\w+$/g, ""));
    throw new InputError(`${opening} They are in ${source}, so give miscall that: miscall init ${shellWord(source)}`);
  }
  throw new InputError(
    `${opening} Move the list at ${placeIn(document, pointer)} to a file tools.yaml, and give miscall that. In the config, "tools: file://tools.yaml" then reads the same list.`,
  );
}
