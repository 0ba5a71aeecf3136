import { withValueAt } from "../../base/pointer.js";
import { ownReferencesOf, siteWithRole } from "../../world/calls.js";
import type { HardRequest } from "../hard/strategy.js";
import { appendVariants } from "./append.js";
import { fieldOfSite, type FinishEdit } from "./edit.js";
import { rightWith } from "./plain.js";
import { wholeRowVariants } from "./rewrite.js";
import { callOf, type TaskStrategy } from "./strategy.js";

const finished: FinishEdit = (request, { foreign }, tool) => {
  const [own] = ownReferencesOf({ tool, values: request.asked });
  const { task, asked } = request;
  if (!foreign || !own || !task) return undefined;
  const { site, before: value, after, kept } = foreign;
  const { path } = site;
  // A single value may be sent as it was read, or as it is now.
  const { [path]: atPlace, ...elsewhere } = task.kept ?? {};
  const isOneValue = atPlace !== undefined && "value" in atPlace;
  const writer = {
    is: "other-writer",
    record: own.ref,
    id: own.value,
    field: fieldOfSite(site, tool),
    value,
    path,
    kept,
  } as const;
  const afterConflict = [callOf(tool, asked), ...task.lookUps, callOf(tool, withValueAt(asked, path, after))];
  const twinWith = (isRemedied: boolean): HardRequest => ({
    ...request,
    ...(isOneValue && { notes: { [path]: { or: after } } }),
    task: {
      ...task,
      ...(isOneValue && { kept: elsewhere }),
      ...(isRemedied && { course: afterConflict }),
      event: { ...writer, isChecked: isRemedied },
      hazard: { name: "lost-update", isRemedied },
    },
    receipt: false,
    right: rightWith(request, tool, "someone else changes it meanwhile, which only the tool can notice"),
    mistakes: [],
  });
  return { ...twinWith(false), opposite: { ...twinWith(true), tool: tool.name, strategy: "", target: null } };
};

/** Someone else changes a row between the model's look-up and its call. In the twin, the tool notices and refuses. */
export const lostUpdate: TaskStrategy = {
  name: "lost-update",
  weight: 2,
  levels: [],
  needs: "a tool that replaces a row, a list or a text, with no version to match",
  variants: (tool) =>
    siteWithRole(tool, "version") ? [] : [...appendVariants(tool, 1, finished), ...wholeRowVariants(tool, finished)],
};
