import { wordsOf } from "../../base/names.js";
import type { TextSort } from "../../domain/world.js";
import { allowedValues, type Schema } from "../../schema/schema.js";
import { mainType } from "../../schema/shapes.js";
import { isExact, languageOf } from "./meaning.js";
import { statedLayout } from "./moments.js";
import { statedConstraints } from "./stated.js";

const isJson = /\bjson\b.{0,20}\b(string|array|object)|as (a )?json\b|json-encoded/i;

function programSort(name: string, shape: Schema, about: string): TextSort | undefined {
  const language = languageOf(name, shape);
  if (language === "SQL") return "sql";
  if (language === "shell") return "shell";
  if (language !== "code" && !/\b(snippet|new code|script)$/.test(wordsOf(name).join(" "))) return undefined;
  // A function or an expression must fit the place where it runs, and only a whole program is sure to.
  if (/function|expression/i.test(`${name} ${shape.description}`)) return undefined;
  return /python|pylance|notebook/i.test(about) ? "python" : "javascript";
}

/** The sort of free text that a parameter takes, by its name and description. There is none where it takes a fixed form. */
export function textSortOf(name: string, shape: Schema, description: string, toolName: string): TextSort | undefined {
  if (mainType(shape) !== "string" || allowedValues(shape) || shape.format || shape.pattern) return undefined;
  if (statedLayout(name, shape) || statedConstraints(name, shape).enum) return undefined;
  const words = wordsOf(name).join(" ");
  const program = programSort(name, shape, `${name} ${description} ${toolName}`);
  if (program) return program;
  if (isJson.test(description))
    return /(filter|query|document|data|payload|body|json)$/.test(words) ? "json" : undefined;
  if (/\b(regex|regexp|regular expression)\b/i.test(`${words} ${description}`))
    return /(pattern|regexp?|filter)$/.test(words) ? "regex" : undefined;
  if (/(^|file )paths?$/.test(words))
    return /relative|repo|url|\buri|json|\bapi\b/i.test(description) ? undefined : "path";
  if (isExact(name, shape)) return undefined;
  if (/^(file (text|contents?)|(new|old) (str|string|text))$/.test(words)) return "file";
  if (/\bcontents?$/.test(words) && /\b(file|gist|object)\b/i.test(`${description} ${wordsOf(toolName).join(" ")}`))
    return "file";
  if (/\bhtml\b/i.test(`${words} ${description.slice(0, 80)}`)) return "html";
  if (/(title|subject|summary|heading|short description|(event|task) name|search text|^query)$/.test(words))
    return /syntax|filter|qualifier|\bor files?\b/i.test(description) ? undefined : "line";
  const isProse =
    /(description|body|message|text|contents?|comments?|notes?|reason|details|memo|instructions|markdown)$/;
  if (!isProse.test(words)) return undefined;
  const isBrief =
    /\b(brief|short|concise|a line|one[- ](line|sentence))\b/i.test(description) || (shape.maxLength ?? Infinity) < 500;
  return isBrief || /(reason|memo|note)$/.test(words) ? "remark" : "body";
}
