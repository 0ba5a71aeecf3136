import type { Json } from "../../base/json.js";

const address = String.raw`[^\s@,;]+@[^\s@,;]+\.\w+`;

const exactForm = new RegExp(
  String.raw`^(${address}([,;] ?${address})*|https?://\S+|[A-Z]{2}\d\d[A-Z\d ]{10,32}|\+\d[\d ()-]{6,20})$`,
);

/** Email addresses, a URL, an IBAN or a phone number. Such a value is right or wrong, whatever its parameter is called. */
export function hasExactForm(value: Json): boolean {
  return typeof value === "string" && value.length < 500 && exactForm.test(value);
}
