import { basename, dirname, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { InputError } from "../../core/base/input-error.js";
import { isSecretHeader } from "../../core/base/secrets.js";
import { counted, shellWord } from "../../core/base/text.js";
import type { ProtocolName } from "../../core/domain/suite.js";
import { readDocument } from "../../io/suite/document.js";
import { loadSuite } from "../../io/suite/load.js";
import { shippedFile } from "../../io/suite/shipped-file.js";
import { isModule } from "../../io/suite/tools.js";
import { exitCodes } from "../exit-codes.js";
import { print, printJson, tell, writeFile } from "../output.js";

interface Flags {
  out: string;
  json?: boolean;
  system?: string;
  mcp?: string;
  env?: string[];
  server?: string[];
  model?: string[];
  baseUrl?: string;
  protocol?: ProtocolName;
  apiKeyEnv?: string;
}

const endpointExample = `# endpoint:
#   baseUrl: https://gateway.example/v1
#   protocol: chat # or responses, messages, gemini
#   apiKeyEnv: GATEWAY_KEY # the variable's name; a key never stands in a file
`;

const systemExample =
  "# system: { file: ./prompt.md } # the prompt that your agent runs with, or { module: ./prompt.ts, export: system }\n";

const furtherKeys = `generate: 500
# world: ./world.yaml # what your tools do, and your policy
# rules:
#   - tool: refund_order
#     matches: { properties: { amount_cents: { maximum: 20000 } } }
# cases:
#   - prompt: A request that your users really make.
# thresholds:
#   passRate: 0.98
`;

/** A bare name passes the variable on, and keeps its value out of the suite. */
function variableOf(given: string): [name: string, value: string] {
  const [, name, value] = /^([A-Za-z_]\w{0,63})(?:=(.*))?$/s.exec(given) ?? [];
  if (name === undefined) throw new InputError("--env takes the name of a variable, or NAME=VALUE.");
  if (value && isSecretHeader(name) && !value.includes("${"))
    throw new InputError(`A key never stands in a file. Set ${name} in the environment, and write --env ${name}.`);
  return [name, value ?? `\${${name}}`];
}

const promptAt = (path: string): object => (isModule(path) ? { module: path } : { file: path });

export async function init(
  source: string | undefined,
  { out, json, system, mcp, env, server: servers, model, baseUrl, protocol, apiKeyEnv }: Flags,
): Promise<number> {
  if (source && mcp) throw new InputError("Name either a tools file or --mcp, not both.");
  if (!/\.ya?ml$/.test(out)) throw new InputError(`The suite is written as YAML, so ${out} must end in .yaml.`);
  if (env && !mcp) throw new InputError("--env is for the server that --mcp starts.");
  const server = mcp && { mcp: { command: mcp, ...(env && { env: Object.fromEntries(env.map(variableOf)) }) } };
  const tools = server || (source ?? readDocument(shippedFile("suites/tools/bucket.json")).value);
  const endpoint = (baseUrl ?? protocol) ? { baseUrl, protocol, apiKeyEnv } : undefined;
  const models = model ?? (endpoint ? [] : ["local:ibm-granite/granite-4.0-350m"]);
  const { suite } = await loadSuite(
    { tools, endpoint, models, system: system && promptAt(system) },
    { servers, tell },
    process.env,
  );

  const isPath = typeof tools === "string" && !/^https?:/.test(tools);
  const folder = resolve(dirname(out));
  const path = isPath && relative(folder, tools);
  const text = [
    `# yaml-language-server: $schema=${relative(folder, shippedFile("suite.schema.json"))}\n`,
    stringify({
      name: basename(out).replace(/\.ya?ml$/, ""),
      tools: path && servers ? { file: path, servers } : path || tools,
    }),
    system ? stringify({ system: promptAt(relative(folder, system)) }) : systemExample,
    endpoint ? stringify({ endpoint }) : endpointExample,
    stringify({ models }),
    furtherKeys,
  ];
  await writeFile(out, text, { overwrite: false });
  const next = `miscall run ${shellWord(out)} --generate 20${models.length ? "" : " --model ID"}`;
  if (json) {
    await printJson({ file: out, tools: suite.tools.map(({ name }) => name), next });
    return exitCodes.pass;
  }
  await print([
    `Wrote ${out}, with ${counted(suite.tools.length, "tool")}. Next:\n\n  miscall lint ${shellWord(out)}\n  ${next}\n`,
    "\nThen describe your product, from your logs or with a strong model, for real tasks and a tested policy:\n\n",
    `  miscall world ${shellWord(out)} --from LOGS --author MODEL --out world.yaml\n`,
  ]);
  return exitCodes.pass;
}
