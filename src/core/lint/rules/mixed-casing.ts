import { camelCase, snakeCase } from "change-case";
import { parametersOf, type LintRule } from "../rule.js";

function casingOf(name: string): string | undefined {
  if (/^[a-z0-9]+(_[a-z0-9]+)+$/.test(name)) return "snake_case";
  return /^[a-z]+[A-Z][a-zA-Z0-9]*$/.test(name) ? "camelCase" : undefined;
}

function usualCasing(names: string[]): string | undefined {
  const casings = names.flatMap((name) => casingOf(name) ?? []);
  const snake = casings.filter((casing) => casing === "snake_case").length;
  return casings.length < 2 ? undefined : snake >= casings.length / 2 ? "snake_case" : "camelCase";
}

export const mixedCasing: LintRule = {
  id: "mixed-casing",
  summary: "A name is not cased like the others.",
  severity: "warning",
  explains: ["unknown-property", "unknown-tool"],
  check(tool, { tools }) {
    const parameters = parametersOf(tool);
    const remark = (name: string, others: string[]): { reason: string; change: string }[] => {
      const usual = usualCasing(others);
      if (!usual || (casingOf(name) ?? usual) === usual) return [];
      const recased = usual === "snake_case" ? snakeCase(name) : camelCase(name);
      return [
        {
          reason: `"${name}" is ${casingOf(name)} among names in ${usual}, so models will guess its spelling wrong.`,
          change: `Rename it to ${recased}.`,
        },
      ];
    };
    const allParameters = tools.flatMap((other) => [...(other.schema.properties?.keys() ?? [])]);
    return [
      ...remark(
        tool.name,
        tools.map(({ name }) => name),
      ),
      ...parameters.flatMap((site) => remark(site.name, allParameters).map((found) => ({ ...found, site }))),
    ];
  },
};
