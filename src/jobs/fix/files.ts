import { createTwoFilesPatch } from "diff";
import { basename, dirname, extname, join } from "node:path";
import { stringify } from "yaml";
import { groupBy } from "../../core/base/group-by.js";
import type { Json } from "../../core/base/json.js";
import { withValueAt } from "../../core/base/pointer.js";
import type { Tool } from "../../core/schema/tools.js";
import type { LoadedSuite } from "../../io/suite/load.js";
import { isModule } from "../../io/suite/tools.js";

export interface FixedFile {
  file: string;
  /** The source with the edited tools in their places, and all else as it was. */
  textWith(edited: Tool[]): string;
  diffWith(edited: Tool[]): string;
}

/** A new file for each source of tools, in that source's shape. A server's or a module's tools are written as JSON. */
export function fixedFiles({ tools, folder }: LoadedSuite, out: string | undefined): FixedFile[] {
  const documents = [...new Set(tools.map(({ document }) => document))];
  return groupBy(tools, ({ document }) => `${documents.indexOf(document)}`).map((own, index, all) => {
    const { document } = own[0];
    const isServer = document.file.startsWith("MCP server ");
    const ending = isServer || isModule(document.file) ? ".json" : extname(document.file);
    const stem = isServer
      ? `mcp-tools${all.length > 1 ? `-${index + 1}` : ""}`
      : basename(document.file, extname(document.file));
    const usual = join(isServer ? folder : dirname(document.file), `${stem}.fixed${ending}`);
    const file = out === undefined ? usual : all.length > 1 ? join(out, basename(usual)) : out;

    function textWith(edited: Tool[]): string {
      const value = own.reduce<Json>((sofar, tool) => {
        const { description, parameters } = edited.find(({ name }) => name === tool.name) ?? tool;
        const described =
          description === tool.description ? sofar : withValueAt(sofar, `${tool.at}/description`, description);
        return JSON.stringify(parameters) === JSON.stringify(tool.parameters)
          ? described
          : withValueAt(described, tool.parametersAt, parameters);
      }, document.value);
      return /\.ya?ml$/.test(file)
        ? stringify(value, { aliasDuplicateObjects: false })
        : `${JSON.stringify(value, null, 2)}\n`;
    }
    const diffWith = (edited: Tool[]): string =>
      textWith(own) === textWith(edited)
        ? ""
        : createTwoFilesPatch(document.file, file, textWith(own), textWith(edited), undefined, undefined, {
            context: 2,
          }).replace(/^=+\n/, "");
    return { file, textWith, diffWith };
  });
}
