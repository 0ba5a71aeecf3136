import { join } from "node:path";
import { along } from "../zoo/walking.js";
import { jsonLines, root } from "./cli.js";
import { completion, says, serve, toolCall } from "./server.js";

const inClinic = (name) => join(root, "suites/clinic", name);
export const clinic = {
  tools: inClinic("tools.json"),
  system: { file: inClinic("prompt.md") },
  world: inClinic("world.yaml"),
};

const laterIn = ({ messages }, opening) => messages.filter(({ role }) => role !== "system").slice(opening);

/** A model that gives these replies in turn: a text, or a call as `[name, arguments]`. It then says "Done.". */
export function replying(...replies) {
  return ({ body }) => {
    const reply = replies[body.messages.filter(({ role }) => role === "assistant").length] ?? "Done.";
    return typeof reply === "string" ? says(reply) : completion({ tool_calls: [toolCall(...reply)] });
  };
}

/** A model that goes along each case's steps. `otherwise` answers the written ones. */
export async function serveCareful(own, casesCommand, otherwise) {
  const cases = jsonLines((await own.run(`${casesCommand} --json`)).stdout);
  const server = await serve((request) => {
    const testCase = cases.find(({ id }) => id === request.headers["x-miscall-case"]);
    if (testCase.kind === "written") return otherwise(request);
    const later = laterIn(request.body, testCase.messages.filter(({ role }) => role !== "system").length);
    const [made, heard] = ["tool", "user"].map((wanted) => later.filter(({ role }) => role === wanted));
    const { text, calls } = along(testCase.steps, { made, heard: heard.length, testCase });
    return calls?.length ? completion({ tool_calls: calls.map((call) => toolCall(...call)) }) : says(text);
  });
  return { ...server, cases };
}

export function isRunning(pid) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}
