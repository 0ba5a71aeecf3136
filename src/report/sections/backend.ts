import { counted, oneLine } from "../../core/base/text.js";
import { tasksLeftOut } from "../../core/domain/backend.js";
import type { Summary } from "../../core/domain/results/summary.js";
import { paragraph, section, type Block, type Field } from "../blocks.js";

/** The tasks that were left out since their own steps fail on the backend. With a `width`, each text is cut to a few lines. */
export function backendSection({ backend }: Summary, most: number, width?: number): Block[] {
  if (!backend?.leftOut.length) return [];
  const { tasks, leftOut } = backend;
  const cards = leftOut.slice(0, most).map(({ cause, cases, step, expected, got }): Block => {
    const fields: [string, string | undefined][] = [
      ["step", step && `${step.tool} ${JSON.stringify(step.arguments)}`],
      ["world", width === undefined ? expected : undefined],
      ["backend", got],
    ];
    return {
      type: "card",
      title: cause,
      aside: counted(cases.length, "task"),
      tone: "doubt",
      fields: fields.flatMap(([label, text]): Field[] =>
        text ? [[label, width ? oneLine(text, 4 * width) : text]] : [],
      ),
    };
  });
  const count = tasksLeftOut(backend);
  const further =
    leftOut.length > most ? [paragraph(`And ${counted(leftOut.length - most, "further cause")}.`, "quiet")] : [];
  return section(
    `The backend differs from the world, so ${count} of ${counted(tasks, "task")} ${count === 1 ? "was" : "were"} left out`,
    [...cards, ...further],
  );
}
