/** The user's results: the default export of a module, or a function that is given to `runSuite`. */
export type ResultsFunction = (call: ResultsCall) => unknown;

export interface ResultsCall {
  name: string;
  arguments: unknown;
}

/** There is no text where the function leaves the call to miscall. */
export async function resultText(answer: ResultsFunction, call: ResultsCall): Promise<string | undefined> {
  const value = await answer(call);
  return typeof value === "string" ? value : (JSON.stringify(value) as string | undefined);
}
