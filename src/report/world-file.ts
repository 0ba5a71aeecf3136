import { withoutUndefined, type JsonObject } from "../core/base/json.js";
import { child, parentOf } from "../core/base/pointer.js";
import { oneLine } from "../core/base/text.js";
import { factOf, type DeclaredWorld, type WorldDescription } from "../core/domain/world.js";
import { worldText } from "../core/world/text.js";

/** The guesses that are worth a look. All others are made anew as long as the file is silent on them. */
const editable = /^(effect|by|record|sets|expects|returns|ref|op|unit|needs)$/;

export function worldForEditing({ sources, unknown, tools = {}, ...rest }: WorldDescription): DeclaredWorld {
  const kept = <T extends object>(at: string, facts: T, isWorthIt: (key: string) => boolean): T =>
    Object.fromEntries(
      Object.entries(facts).filter(([key]) => sources[child(at, key)] === "declared" || isWorthIt(key)),
    ) as T;
  const shortened = Object.entries(tools).map(([name, { parameters = {}, ...facts }]) => {
    const own = Object.entries(parameters).map(([path, parameter]) => {
      const at = parentOf(factOf(name, "kind", path));
      const isWorthIt = (key: string): boolean =>
        editable.test(key) || unknown.includes(child(at, key)) || (key === "field" && parameter.op !== undefined);
      return [path, kept(at, parameter, isWorthIt)] as const;
    });
    const told = own.filter(([, parameter]) => Object.keys(parameter).length > 0);
    const ofTool = kept(child("/tools", name), facts, (key) => editable.test(key));
    return [
      name,
      withoutUndefined({ ...ofTool, parameters: told.length > 0 ? Object.fromEntries(told) : undefined }),
    ] as const;
  });
  const { rules, ...top } = kept("", rest, (key) => key === "records" || key === "now");
  return withoutUndefined({ ...top, tools: Object.fromEntries(shortened), rules });
}

const heading =
  'What miscall believes about your tools. Correct it, and name it in your suite with "world".\nWhatever you delete is guessed again. docs/world.md explains each key.';

/** `notes` are comments. `schema` is the path of the schema for editors. */
export function worldFileText(world: DeclaredWorld, schema: string, notes: string[] = []): string {
  const lines = [
    `yaml-language-server: $schema=${schema}`,
    ...heading.split("\n"),
    ...notes.map((note) => oneLine(note, 600)),
  ];
  return lines.map((line) => `# ${line}`.trimEnd()).join("\n") + `\n\n${worldText(world as JsonObject)}`;
}
