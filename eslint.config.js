import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import { builtinModules } from "node:module";
import ts from "typescript-eslint";

const pure = ["schema", "domain", "judge", "generate", "metrics", "lint", "report"];

/** For each folder, the folders that it may import. */
const layers = {
  schema: [],
  domain: ["schema", "judge"],
  judge: ["schema", "domain"],
  generate: ["schema", "domain", "judge"],
  metrics: ["schema", "domain", "judge"],
  lint: ["schema", "domain", "judge", "generate", "metrics"],
  report: ["schema", "domain", "judge", "metrics", "lint"],
  endpoint: ["schema", "domain", "judge"],
  local: ["schema"],
  store: ["schema", "domain"],
  suite: [...pure, "endpoint"],
  guard: [...pure, "store", "suite"],
  run: [...pure, "endpoint", "guard", "local", "store", "suite"],
  hunt: [...pure, "endpoint", "store", "suite", "run"],
  fix: [...pure, "endpoint", "store", "suite", "run"],
};

const computing = ["crypto", "vm", "querystring", "url", "zlib"];
const outsideWorld = [...builtinModules.filter((name) => !computing.includes(name)), "openai", "better-sqlite3"];

function layer([folder, allowed]) {
  const barred = [...Object.keys(layers), "cli"].filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${barred.join("|")})/`, message: "Imports point one way." }];
  const globals = ["console"];
  if (pure.includes(folder)) {
    patterns.push({
      regex: `^(node:)?(${outsideWorld.join("|")})$`,
      message: "This folder touches no file or socket.",
    });
    globals.push("process", "fetch", "performance", "setTimeout");
  }
  return {
    files: [`src/${folder}/**`],
    rules: { "no-restricted-imports": ["error", { patterns }], "no-restricted-globals": ["error", ...globals] },
  };
}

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
  Object.entries(layers).map(layer),
);
