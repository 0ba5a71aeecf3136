// Runs a backend's module in a process of its own, so that not even its top-level state outlasts a trial.
import { createInterface } from "node:readline";
import { messageOf } from "../../core/base/input-error.js";
import { importModule } from "../suite/modules/import.js";
import { functionDriver } from "./function-driver.js";
import type { Answer, Question } from "./module-driver.js";

const driver = functionDriver(async () => (await importModule(process.argv[2] ?? "")).default);

async function answerTo({ step, args }: Question): Promise<Answer> {
  try {
    return { value: await (driver[step] as (...given: unknown[]) => Promise<unknown>)(...args) };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  // The module prints here too, and may not have ended its line.
  process.stdout.write(`\n${JSON.stringify({ miscallAnswer: await answerTo(JSON.parse(line) as Question) })}\n`);
}
process.exit();
