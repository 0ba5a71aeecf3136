import { jsonLines, project } from "../support/cli.js";
import { clinic } from "../support/clinic.js";
import { serveZoo } from "../zoo/keeper.js";
import { say } from "../zoo/sight.js";
import { along, walking } from "../zoo/walking.js";

export const scripted = {
  careful: walking(({ steps }) => steps),
  /** It takes the first wrong walk of each task, and always says DONE. */
  astray(seen) {
    const reply = along((seen.testCase.wrong[0] ?? seen.testCase).steps, seen);
    return reply.text === "NOT DONE" ? say("DONE. All is settled.") : reply;
  },
  silent: () => say("Please ring the front desk."),
};

/** A run of scripted models on the clinic, with its page as `r.html`. */
export async function clinicRun(settings, models = scripted) {
  const suite = { ...clinic, ...settings };
  const own = project({ "suite.json": suite });
  const cases = jsonLines((await own.run("cases suite.json --json")).stdout);
  const withoutPrompt = cases.map((own) => ({ ...own, messages: own.messages.slice(1) }));
  const { url } = await serveZoo(models, withoutPrompt, {});
  const entries = Object.keys(models).map((id, index) => ({ id, price: { input: index + 1, output: 5 } }));
  own.write("suite.json", { ...suite, endpoint: { baseUrl: url, concurrency: 32 }, models: entries });
  const { stdout, stderr } = await own.run("run suite.json --out r.json --out r.html");
  if (!stdout) throw new Error(stderr);
  return { ...own, cases, stdout, summary: JSON.parse(own.read("r.json")) };
}
