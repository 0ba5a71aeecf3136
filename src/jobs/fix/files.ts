import { basename, dirname, extname, join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { stringify } from "yaml";
import type { Json } from "../../core/base/json.js";
import { withValueAt } from "../../core/base/pointer.js";
import type { Tool } from "../../core/schema/tools.js";
import type { Document } from "../../io/suite/document.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import type { SourcedTool } from "../../io/suite/tools.js";

export interface FixedFile {
  file: string;
  /** The source with the edited tools in their places, and all else as it was. */
  textWith(edited: Tool[]): string;
  diffWith(edited: Tool[]): string;
}

/** Where the fixed file goes unless the user says: beside its source, or for a server in the suite's folder. */
function usualPathOf({ file }: Document, suiteFolder: string, serverSuffix: string): string {
  if (file.startsWith("MCP server ")) return join(suiteFolder, `mcp-tools${serverSuffix}.fixed.json`);
  const ending = /\.(ya?ml|jsonc)$/.test(file) ? extname(file) : ".json";
  return join(dirname(file), `${basename(file, extname(file))}.fixed${ending}`);
}

/** Only what an edit changed is written, so that the rest keeps its author's spelling. */
function withEdits(source: Json, tools: SourcedTool[], edited: Tool[]): Json {
  let value = source;
  for (const tool of tools) {
    const { description, parameters } = edited.find(({ name }) => name === tool.name) ?? tool;
    if (description !== tool.description) value = withValueAt(value, `${tool.at}/description`, description);
    // They are compared as text, since an edit may change only the order of the properties.
    if (JSON.stringify(parameters) !== JSON.stringify(tool.parameters)) {
      value = withValueAt(value, tool.parametersAt, parameters);
    }
  }
  return value;
}

function fixedFile(file: string, document: Document, tools: SourcedTool[]): FixedFile {
  function textWith(edited: Tool[]): string {
    const value = withEdits(document.value, tools, edited);
    if (/\.ya?ml$/.test(file)) return stringify(value, { aliasDuplicateObjects: false });
    return `${JSON.stringify(value, null, 2)}\n`;
  }

  function diffWith(edited: Tool[]): string {
    const before = textWith(tools);
    const after = textWith(edited);
    if (before === after) return "";
    const patch = createTwoFilesPatch(document.file, file, before, after, undefined, undefined, { context: 2 });
    return patch.replace(/^=+\n/, "");
  }

  return { file, textWith, diffWith };
}

/**
 * A new file for each source of tools, in that source's shape. A server's or a module's tools are written as JSON.
 * `out` names the file where there is one source, and their folder where there are several.
 */
export function fixedFiles({ tools, folder }: LoadedSuite, out: string | undefined): FixedFile[] {
  const documents = [...new Set(tools.map(({ document }) => document))];
  const hasSeveral = documents.length > 1;

  function pathOf(document: Document, index: number): string {
    const usual = usualPathOf(document, folder, hasSeveral ? `-${index + 1}` : "");
    if (out === undefined) return usual;
    return hasSeveral ? join(out, basename(usual)) : out;
  }

  return documents.map((document, index) => {
    const itsTools = tools.filter((tool) => tool.document === document);
    return fixedFile(pathOf(document, index), document, itsTools);
  });
}
