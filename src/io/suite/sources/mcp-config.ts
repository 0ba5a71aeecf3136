import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import { constantCase } from "change-case";
import { InputError } from "../../../core/base/input-error.js";
import { isObject, type Json, type JsonObject } from "../../../core/base/json.js";
import { suggestion } from "../../../core/base/nearest.js";
import { valueAt } from "../../../core/base/pointer.js";
import type { Environment } from "../../../core/base/secrets.js";
import { readText, type Document } from "../document.js";
import type { Access } from "./index.js";
import type { McpServer } from "./mcp.js";

// The mcp.json of Claude Desktop, Claude Code, Cursor or VS Code.

/** The servers by name, where the value is such a file. */
export function serversIn(value: Json): JsonObject | undefined {
  return ["/mcpServers", "/servers", "/mcp/servers"].map((pointer) => valueAt(value, pointer)).find(isObject);
}

/** The project that the file belongs to, where editors start its servers. */
function workspaceOf(file: string): string {
  const folder = dirname(resolve(file));
  return /^\.(vscode|cursor)$/.test(basename(folder)) ? dirname(folder) : folder;
}

/** Fills in the editors' own variables. What an editor would ask for, as `${input:api-key}`, comes from API_KEY. */
function withEditorVariables(text: string, workspace: string, env: Environment): string {
  const places = new Map(
    Object.entries({
      workspaceFolder: workspace,
      workspaceFolderBasename: basename(workspace),
      userHome: homedir(),
      pathSeparator: sep,
      "/": sep,
    }),
  );
  return text.replace(
    /\$\{(?:(env|input):)?([\w./-]+?)(?::-([^}]*))?\}/g,
    (_, source: string | undefined, name: string, fallback: string | undefined) => {
      const variable = source === "input" ? constantCase(name) : name;
      return places.get(name) ?? (fallback !== undefined && !env[variable] ? fallback : `\${${variable}}`);
    },
  );
}

function serverOf(written: Json, workspace: string, env: Environment): { server: McpServer; folder: string } {
  const entry = isObject(written) ? written : {};
  const filled = (value: Json): string => withEditorVariables(`${value}`, workspace, env);
  const filledMap = (map: Json | undefined): Record<string, string> =>
    Object.fromEntries(Object.entries(isObject(map) ? map : {}).map(([key, value]) => [key, filled(value)]));
  const { command, args, cwd, envFile, type } = entry;
  const url = entry.url ?? entry.serverUrl;
  const fromFile = envFile ? parseEnv(readText(resolve(workspace, filled(envFile)))) : {};
  const server: McpServer = command
    ? {
        command: [command, args ?? []].flat().map(filled),
        env: { ...(fromFile as Record<string, string>), ...filledMap(entry.env) },
      }
    : { url: url ? filled(url) : undefined, headers: filledMap(entry.headers), speaksSse: type === "sse" };
  return { server, folder: resolve(workspace, filled(cwd ?? ".")) };
}

function pickedNames(servers: JsonObject, { file }: Document, picked: string[] | undefined): string[] {
  const names = Object.keys(servers);
  const unknown = picked?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new InputError(`${file} has no server "${unknown}". ${suggestion(unknown, names)}`);
  const chosen = picked ?? names.filter((name) => valueAt(servers[name], "/disabled") !== true);
  if (chosen.length === 0) throw new InputError(`${file} names no server that is turned on.`);
  return [...new Set(chosen)];
}

/** Starts the servers in turn, and lists the tools of each. */
export async function readMcpConfig(document: Document, { env, servers: picked, tell }: Access): Promise<Document[]> {
  const { readMcpServer } = await import("./mcp.js");
  const servers = serversIn(document.value) ?? {};
  const names = pickedNames(servers, document, picked);
  const howToPick =
    !picked && names.length > 1 ? ' To pick among them, add --server NAME, or "servers" to the suite.' : "";
  tell(`Starting from ${document.file}: ${names.join(", ")}.${howToPick}`);
  const lists: Document[] = [];
  for (const name of names) {
    const { server, folder } = serverOf(servers[name] ?? null, workspaceOf(document.file), env);
    const listed = await readMcpServer({ ...server, name }, folder, env).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(`${error.message}${howToPick.replace(" ", "\n")}`) : error;
    });
    // A server may offer only resources or prompts.
    if (valueAt(listed.value, "/tools/0") === undefined && names.length > 1) tell(`${name} has no tools.`);
    else lists.push(listed);
  }
  return lists;
}
