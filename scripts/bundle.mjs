// Builds dist/. The packages in `dependencies` stay apart. Every other one is bundled, since Node takes far longer to
// find and load a thousand small files than a few large ones.
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createJiti } from "jiti";
import { build } from "rolldown";

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The script of the HTML report, as a module that exports its text. The source imports it as `#page-script`. */
async function bundlePageScript() {
  const { output } = await build({
    input: "src/report/html/page/main.ts",
    write: false,
    output: { format: "iife", minify: true },
  });
  return `export default ${JSON.stringify(output[0].code)};\n`;
}

/** Faker takes longer to load than a small run takes to make its cases, and it always gives the same few values. */
const valuesDrawnAhead = {
  name: "values-drawn-ahead",
  load: {
    filter: { id: /drawn-values\.ts$/ },
    async handler(id) {
      const { drawnValues } = await createJiti(import.meta.url).import(id);
      return `export const drawnValues = ${JSON.stringify(drawnValues)};`;
    },
  },
};

async function bundleProgram() {
  const { dependencies, peerDependencies } = manifestIn(".");
  const { output } = await build({
    input: {
      index: "src/index.ts",
      "cli/main": "src/cli/main.ts",
      "cli/program": "src/cli/program.ts",
      "hosts/agent": "src/io/agent/module-host.ts",
      "hosts/backend": "src/io/backend/module-host.ts",
      "hosts/module": "src/io/suite/modules/host.ts",
      "hosts/relay": "src/io/suite/modules/relay.ts",
      "hosts/guard": "src/io/guard/module-host.ts",
    },
    platform: "node",
    plugins: [valuesDrawnAhead],
    // The `main` of some packages is UMD, whose `require` no bundler can follow.
    resolve: { mainFields: ["module", "main"] },
    external: Object.keys({ ...dependencies, ...peerDependencies }).map((name) => new RegExp(`^${name}(/|$)`)),
    output: { dir: "dist", chunkFileNames: "chunks/[name]-[hash].js", comments: false },
  });
  return output.flatMap(({ moduleIds = [] }) => moduleIds);
}

/** A package's licence asks that it goes along with each copy. */
function licencesOf(moduleIds) {
  const folders = new Set(moduleIds.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = manifestIn(folder);
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))];
  });
  return notices.map((parts) => parts.join("\n\n")).join(`\n${"-".repeat(80)}\n`);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeFileSync("dist/page-script.js", await bundlePageScript());
writeFileSync("dist/licences.txt", licencesOf([...(await bundleProgram()), resolve("node_modules/@faker-js/faker")]));
// npx makes the command executable only when it first links it, and each build writes the file anew.
chmodSync("dist/cli/main.js", 0o755);
