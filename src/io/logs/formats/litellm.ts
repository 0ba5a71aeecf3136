import { textOr } from "../../endpoint/protocols/loose.js";
import { requestOf, toolsIn } from "../exchange.js";
import type { LogFormat } from "../format.js";
import { idOr, listIn, objectIn, timeOf } from "../values.js";

/** A row of the spend logs, or the payload that LiteLLM gives its loggers. Content is there only if it was turned on. */
export const liteLlm: LogFormat = {
  name: "LiteLLM spend logs",
  open: (emit) => ({
    read(row) {
      if (row.call_type === undefined || !("response" in row || "messages" in row || "spend" in row)) return false;
      const body = objectIn(row.proxy_server_request);
      const listed = listIn(row.messages);
      emit(
        requestOf(listed?.length ? { ...body, messages: listed } : body, row.response, {
          tools: toolsIn(objectIn(row.model_parameters)),
          model: textOr(row.model),
          time: timeOf(row.startTime ?? row.start_time),
          session: idOr(row.session_id),
          trace: idOr(row.trace_id),
        }),
      );
      return true;
    },
  }),
};
