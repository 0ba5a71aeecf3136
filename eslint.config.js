import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import { builtinModules } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import ts from "typescript-eslint";

/** The folders of src/. Each may import only those above it. docs/development.md says what each is for. */
const layers = [
  ...["base", "domain", "schema", "world", "simulate", "judge", "generate", "stats", "metrics", "lint", "audit"].map(
    (name) => `core/${name}`,
  ),
  ...["network", "child", "suite", "endpoint", "logs", "store", "local", "guard", "agent", "backend"].map(
    (name) => `io/${name}`,
  ),
  ...["run", "rejudge", "hunt", "fix", "audit", "world"].map((name) => `jobs/${name}`),
  "report",
  "cli",
];

/** A report makes text of a result, and so needs neither the jobs nor their files. */
const mayImport = (importer, imported) =>
  layers.indexOf(imported) <= layers.indexOf(importer) && (importer !== "report" || !/^(io|jobs)\//.test(imported));

const src = resolve(import.meta.dirname, "src");
const layerOf = (file) => layers.find((layer) => file.startsWith(resolve(src, layer) + sep));

/** The code that reads English, and who may import it. Everyone else takes what it found from the world. */
const readers = [
  {
    code: "core/world/draft/",
    mayBeUsed: (file) => /^core\/(lint\/|world\/(draft\/|(describe|observed)\.ts))/.test(file),
  },
  { code: "core/world/result-status.js", mayBeUsed: (file) => !file.startsWith("core/judge/") },
];
const inSrc = (file) => relative(src, file).replaceAll(sep, "/");

/** Covers every way to name a module: `import`, `import type`, `export from`, and `import()` as a value or a type. */
const importsPointUp = {
  create(context) {
    const importer = layerOf(context.filename);
    function check({ source }) {
      if (!source?.value?.startsWith(".")) return;
      const target = resolve(dirname(context.filename), source.value);
      const reader = readers.find(({ code }) => inSrc(target).startsWith(code));
      if (reader && !reader.mayBeUsed(inSrc(context.filename)))
        return context.report({ node: source, message: `${reader.code} reads English. Ask the world instead.` });
      const imported = layerOf(target);
      if (imported && mayImport(importer, imported)) return;
      context.report({ node: source, message: `${importer} may not import ${imported ?? source.value}.` });
    }
    if (!importer) return { Program: (node) => context.report({ node, message: "This file is in no known folder." }) };
    return { "ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration, TSImportType": check };
  },
};

const computing = ["crypto", "vm", "querystring", "url", "zlib"];
const outsideWorld = [
  ...builtinModules.filter((name) => !computing.includes(name)),
  "openai",
  "undici",
  "better-sqlite3",
];
const message = "This folder is pure: no file, socket, clock or console.";
const pure = {
  "no-restricted-imports": ["error", { patterns: [{ regex: `^(node:)?(${outsideWorld.join("|")})$`, message }] }],
  "no-restricted-globals": ["error", "console", "process", "fetch", "performance", "setTimeout", "setInterval"],
  "no-restricted-properties": ["error", { object: "Date", property: "now", message }],
  "no-restricted-syntax": ["error", { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message }],
};

export default defineConfig(
  { ignores: ["dist", "results"] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ["src/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
    },
  },
  { files: ["**/*.{js,mjs,cjs}"], languageOptions: { globals: { console: "readonly", process: "readonly" } } },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/index.ts"],
    plugins: { layout: { rules: { "imports-point-up": importsPointUp } } },
    rules: { "layout/imports-point-up": "error" },
  },
  { files: ["src/io/**", "src/jobs/**"], rules: { "no-restricted-globals": ["error", "console"] } },
  { files: ["src/core/**", "src/report/**"], rules: pure },
);
