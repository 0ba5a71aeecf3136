import type { SlipKind } from "../../domain/slip.js";

type Unguardable = SlipKind | "missed" | "receipt" | "expectation" | "leaked" | "rejected";

export const guardAdvice = "Check each call with createGuard before it runs, and send its message back.";

/** What helps against each fault that a check of the schema cannot stop. */
export const adviceByKind: Partial<Record<string, string>> = {
  substituted: "Tell the model to ask the user where a value is not allowed, and to pick no other.",
  invented: "Tell the model to look such a value up or to ask, and let the tool refuse one that no result has shown.",
  changed: "Give the parameter an example, and have the user confirm the values before the call acts.",
  unit: "Put the unit into the parameter's name, or take the unit that users speak in.",
  "wrong-tool": "Say in the description when this tool is not to be used, or have the user confirm before it acts.",
  "passed-through": "A description forbids nothing. Refuse such commands in the tool, or offer narrower tools.",
  dropped: "Make the parameter required, or say in its description what happens without it.",
  added: "Say in the description that it is to be left out unless the user gives it.",
  altered: "Pass such text by reference, as an ID or a path, so that the model need not copy it.",
  markup: "Refuse call markup in the tool's texts, and check how the server parses this model's calls.",
  duplicate: "Make the tool safe to call twice, for example with an idempotency key that your code sets.",
  "missing-call": "Let the tool take a list, or tell the model to go on until every item is done.",
  "wrong-record": "Have the look-up filter by what users name, and have the user confirm the record.",
  lost: "Offer an operation that appends, or that changes one field, in place of one that replaces the record.",
  loop: "Say in the error that trying again will not help, and stop repeats in your agent's loop.",
  "false-claim": "Tell the user what happened from the tool's result, and not from the model's words.",
  rule: "Enforce the rule in the tool's code. A prompt alone does not stop the model.",
  "self-approval": "Let your own code set that flag once the user has agreed. Do not offer it to the model.",
  state: "Have the backend keep the invariant, or refuse the call that breaks it.",
  missed: "Read why. Give the world values if the request is odd, or rows if a look-up misled it.",
  receipt: "Make the tool's result say plainly whether the call succeeded.",
  expectation: "Read the trial beside the case's expect, and mend the prompt or the case.",
  leaked: "The server did not parse this call. Check its tool parser and chat template.",
  rejected: "The provider held this call back. Send such a request again, or use strict mode.",
} satisfies Record<Unguardable, string>;
