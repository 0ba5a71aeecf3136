import type { JsonObject } from "../../../core/base/json.js";
import { valueAt } from "../../../core/base/pointer.js";
import type { LoggedExecution, LoggedRequest, LogPlace } from "../../../core/domain/log.js";
import { objectOr, textOr } from "../../endpoint/protocols/loose.js";
import { requestOf, toolsIn } from "../exchange.js";
import type { LogFormat } from "../format.js";
import { isMessage, messagesOf } from "../messages.js";
import { callOf, resultOf } from "../parts.js";
import { idOr, listIn, objectIn, timeOf } from "../values.js";

function entryOf(run: JsonObject): LoggedRequest | LoggedExecution | undefined {
  const [inputs, outputs, extra] = [objectIn(run.inputs), objectIn(run.outputs), objectIn(run.extra)];
  const [metadata, parameters] = [objectOr(extra.metadata ?? run.metadata), objectOr(extra.invocation_params)];
  const known = {
    time: timeOf(run.start_time),
    // A run's own `session_id` is its project.
    session: idOr(run.thread_id ?? metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id),
    trace: idOr(run.trace_id),
  };
  if (run.run_type === "tool") {
    // The inputs are often Python's repr, which is not what the model wrote.
    const call = callOf(undefined, run.name, Object.keys(inputs).join() === "input" ? undefined : inputs);
    const [message] = isMessage(outputs.output) ? messagesOf(outputs.output) : [];
    const result =
      message ?? resultOf(undefined, run.name, run.error ?? outputs.output ?? run.outputs, Boolean(run.error));
    return { call: { ...call, id: result.callId }, result, ...known };
  }
  const [generation] = [outputs.generations ?? []].flat(2).map(objectOr);
  const served =
    valueAt(generation, "/message/kwargs/response_metadata/model_name") ?? valueAt(outputs, "/llm_output/model_name");
  const model = textOr(served ?? parameters.model ?? parameters.model_name ?? metadata.ls_model_name);
  return requestOf(inputs, generation ? (generation.message ?? generation.text) : outputs, {
    tools: toolsIn(parameters),
    model,
    ...known,
  });
}

/** Runs as `list_runs` gives them, or as the SDK sends them: a post with the inputs, and a patch with the outputs. */
export const langSmith: LogFormat = {
  name: "LangSmith runs",
  open(emit) {
    const halves = new Map<string, { run: JsonObject; place: LogPlace }>();
    const finish = (run: JsonObject, place: LogPlace): void =>
      emit(run.run_type === "llm" || run.run_type === "tool" ? entryOf(run) : undefined, place);
    function read(run: JsonObject, place: LogPlace): boolean {
      const isHalf = run.operation === "post" || run.operation === "patch";
      if (typeof run.run_type !== "string" && !(isHalf && run.trace_id)) return false;
      for (const child of listIn(run.child_runs) ?? []) read(objectOr(child), place);
      if (!isHalf) finish(run, place);
      else pair(run, place);
      return true;
    }
    function pair(run: JsonObject, place: LogPlace): void {
      const id = idOr(run.id) ?? "";
      const other = halves.get(id);
      if (!other) halves.set(id, { run, place });
      else {
        halves.delete(id);
        const filled = Object.entries(run).filter(([, value]) => value !== null);
        finish(
          {
            ...other.run,
            ...Object.fromEntries(filled),
            extra: { ...objectOr(other.run.extra), ...objectOr(run.extra) },
          },
          other.place,
        );
      }
      for (const [oldest, half] of halves) {
        if (halves.size <= mostOpenRuns) break;
        halves.delete(oldest);
        finish(half.run, half.place);
      }
    }
    return { read, end: () => halves.forEach(({ run, place }) => finish(run, place)) };
  },
};

/** A half that waits this long for its other is judged alone. */
const mostOpenRuns = 5000;
