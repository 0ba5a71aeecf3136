/** A mistake in what the user gave: a command, a suite or a schema. It is shown without a stack trace. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
