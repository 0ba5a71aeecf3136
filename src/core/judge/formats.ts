import type { Format } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { domainToASCII, domainToUnicode } from "node:url";
import { bounded } from "../schema/pattern.js";

type Test = (text: string) => boolean;

function testOf(name: keyof typeof fullFormats): Test {
  const format = fullFormats[name] as RegExp | Test | { validate: Test };
  if (format instanceof RegExp) return bounded(format).test;
  return typeof format === "function" ? format : format.validate;
}

const [date, time, email, hostname, ipv4, ipv6, uri, uuid] = (
  ["date", "time", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"] as const
).map(testOf) as [Test, Test, Test, Test, Test, Test, Test, Test];

function isTime(text: string): boolean {
  const [, clock, zone] = /^((?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:\d\d)$/i.exec(text) ?? [];
  return clock !== undefined && time(`${clock}${zone}`);
}

function isEmail(text: string): boolean {
  const [, local = "", domain = ""] = /^(.{1,256})@([^@]+)$/s.exec(text) ?? [];
  const isLiteral =
    /^\[.*\]$/.test(domain) && (ipv4(domain.slice(1, -1)) || (/^\[IPv6:/i.test(domain) && ipv6(domain.slice(6, -1))));
  const isQuoted = /^"([ !#-[\]-~]|\\[ -~])*"$/.test(local);
  return email(`${isQuoted ? "name" : local}@${isLiteral ? "example.com" : domain}`);
}

function isHostname(text: string): boolean {
  const isLabel = (label: string): boolean =>
    !/^xn--/i.test(label) || domainToASCII(domainToUnicode(label)) === label.toLowerCase();
  return hostname(text) && !text.endsWith(".") && text.split(".").every(isLabel);
}

function isUri(text: string): boolean {
  const port = /^[^/]*\/\/(?:[^/?#]*@)?[^/?#@[:]*:([^/?#@]*)(?:[/?#]|$)/.exec(text.slice(0, 500))?.[1] ?? "";
  return uri(text) && /^\d*$/.test(port);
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
  "date-time": (text) => date(text.slice(0, 10)) && /^T$/i.test(text.charAt(10)) && isTime(text.slice(11)),
  email: isEmail,
  hostname: isHostname,
  uri: isUri,
  // That of ajv-formats refuses localhost and private addresses.
  url: isUri,
  uuid: (text) => uuid(text) && !/^urn:/i.test(text),
};

export function isKnownFormat(format: string): boolean {
  return Object.hasOwn(formats, format) && formats[format] !== true;
}
