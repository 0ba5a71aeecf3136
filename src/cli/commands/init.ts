import { basename, dirname, relative, resolve } from "node:path";
import { stringify } from "yaml";
import { InputError } from "../../core/base/input-error.js";
import { counted, shellWord } from "../../core/base/text.js";
import type { ProtocolName } from "../../core/domain/suite.js";
import { readDocument } from "../../io/suite/document.js";
import { loadSuite } from "../../io/suite/load.js";
import { shippedFile } from "../../io/suite/wordings.js";
import { exitCodes } from "../exit-codes.js";
import { print, writeFile } from "../output.js";

interface Flags {
  out: string;
  mcp?: string;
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

const furtherKeys = `generate: 500
# system: The system prompt that your agent runs with.
# cases:
#   - prompt: A request that your users really make.
# thresholds:
#   passRate: 0.98
`;

export async function init(
  source: string | undefined,
  { out, mcp, model, baseUrl, protocol, apiKeyEnv }: Flags,
): Promise<number> {
  if (source && mcp) throw new InputError("Name either a tools file or --mcp, not both.");
  if (!/\.ya?ml$/.test(out)) throw new InputError(`The suite is written as YAML, so ${out} must end in .yaml.`);
  const tools = mcp
    ? { mcp: { command: mcp } }
    : (source ?? readDocument(shippedFile("suites/tools/bucket.json")).value);
  const endpoint = (baseUrl ?? protocol) ? { baseUrl, protocol, apiKeyEnv } : undefined;
  const models = model ?? (endpoint ? [] : ["local:ibm-granite/granite-4.0-350m"]);
  const { suite } = await loadSuite({ tools, endpoint, models }, {}, process.env);

  const isPath = typeof tools === "string" && !/^https?:/.test(tools);
  const folder = resolve(dirname(out));
  const text = [
    `# yaml-language-server: $schema=${relative(folder, shippedFile("suite.schema.json"))}\n`,
    stringify({ name: basename(out).replace(/\.ya?ml$/, ""), tools: isPath ? relative(folder, tools) : tools }),
    endpoint ? stringify({ endpoint }) : endpointExample,
    stringify({ models }),
    furtherKeys,
  ];
  await writeFile(out, text, { overwrite: false });
  const next = `miscall run ${shellWord(out)} --generate 20${models.length ? "" : " --model ID"}`;
  await print([
    `Wrote ${out}, with ${counted(suite.tools.length, "tool")}. Next:\n\n  miscall lint ${shellWord(out)}\n  ${next}\n`,
  ]);
  return exitCodes.pass;
}
