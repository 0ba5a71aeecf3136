import type { JudgedCall } from "./trial.js";

/** What makes two findings the same, on one model. */
export interface Signature {
  tool: string;
  /** With `*` for an index. */
  path: string;
  kind: string;
}

export function signatureKey({ tool, path, kind }: Signature): string {
  return `${tool}\n${path}\n${kind}`;
}

/** One thing that is wrong in a conversation. Runs, hunts and audits all report these. */
export interface Finding extends Signature {
  message: string;
  /** Those of its call. For a finding about no call, the model's message. */
  arguments: string;
  /** In a task: the name of the wrong walk that the trial took, and how the tools could have spared the model that. */
  wrong?: string;
  advice?: string;
}

/** A finding that rests on a fact which the world does not have. It neither fails a model nor passes one. */
export interface Suspect extends Finding {
  /** The pointer of that fact in the world. */
  unknown: string;
  /** The index of its turn. */
  turn: number;
}

/** `tool` is the name to report the call under. Each path keeps its indices. */
export function findingsOfCall(call: JudgedCall, part: "violations" | "slips", tool = call.name): Finding[] {
  return call[part].map(({ kind, path, message }) => ({ tool, path, kind, arguments: call.arguments, message }));
}
