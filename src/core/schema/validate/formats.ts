import type { Format } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { domainToASCII, domainToUnicode } from "node:url";
import { bounded } from "../pattern.js";

type Test = (text: string) => boolean;

function testOf(name: keyof typeof fullFormats): Test {
  const format = fullFormats[name] as RegExp | Test | { validate: Test };
  if (format instanceof RegExp) return bounded(format).test;
  return typeof format === "function" ? format : format.validate;
}

/** The tests of ajv-formats on which ours build. */
const ajv = {
  date: testOf("date"),
  time: testOf("time"),
  // Its groups end at a dot, so it takes linear time, and needs no time limit.
  email: (text: string) => (fullFormats.email as RegExp).test(text),
  hostname: testOf("hostname"),
  ipv4: testOf("ipv4"),
  ipv6: testOf("ipv6"),
  uri: testOf("uri"),
  uuid: testOf("uuid"),
};

function isTime(text: string): boolean {
  const [, clock, zone] = /^((?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:\d\d)$/i.exec(text) ?? [];
  return clock !== undefined && ajv.time(`${clock}${zone}`);
}

function isDateTime(text: string): boolean {
  return ajv.date(text.slice(0, 10)) && /^T$/i.test(text.charAt(10)) && isTime(text.slice(11));
}

/** `[192.0.2.1]` or `[IPv6:2001:db8::1]`. */
function isAddressLiteral(domain: string): boolean {
  if (!/^\[.*\]$/.test(domain)) return false;
  const address = domain.slice(1, -1);
  return ajv.ipv4(address) || (/^IPv6:/i.test(address) && ajv.ipv6(address.slice("IPv6:".length)));
}

function isEmail(text: string): boolean {
  const [, local = "", domain = ""] = /^(.{1,256})@([^@]+)$/s.exec(text) ?? [];
  const isQuoted = /^"([ !#-[\]-~]|\\[ -~])*"$/.test(local);
  // ajv-formats knows neither of these two forms, so it is shown a plain part in the place of each.
  return ajv.email(`${isQuoted ? "name" : local}@${isAddressLiteral(domain) ? "example.com" : domain}`);
}

function isHostname(text: string): boolean {
  // A label in Punycode must be the encoding of some name.
  const isLabel = (label: string): boolean =>
    !/^xn--/i.test(label) || domainToASCII(domainToUnicode(label)) === label.toLowerCase();
  return ajv.hostname(text) && !text.endsWith(".") && text.split(".").every(isLabel);
}

function isUri(text: string): boolean {
  const port = /^[^/]*\/\/(?:[^/?#]*@)?[^/?#@[:]*:([^/?#@]*)(?:[/?#]|$)/.exec(text.slice(0, 500))?.[1] ?? "";
  return ajv.uri(text) && /^\d*$/.test(port);
}

/** That of ajv-formats takes any text with a blank line in it. */
function isBase64(text: string): boolean {
  const joined = text.replace(/\r?\n/g, "");
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
}

/** Those of ajv-formats, mended where they part from the RFCs: it takes `+01` for a time zone, and refuses a quoted mailbox. */
export const formats: Record<string, Format> = {
  ...Object.fromEntries(
    Object.entries<Format>(fullFormats).map(([name, format]) => [
      name,
      format instanceof RegExp ? bounded(format).test : format,
    ]),
  ),
  byte: isBase64,
  time: isTime,
  "date-time": isDateTime,
  email: isEmail,
  hostname: isHostname,
  uri: isUri,
  // That of ajv-formats refuses localhost and private addresses.
  url: isUri,
  uuid: (text) => ajv.uuid(text) && !/^urn:/i.test(text),
};

export function isKnownFormat(format: string): boolean {
  return Object.hasOwn(formats, format) && formats[format] !== true;
}
