import { InvalidArgumentError, Option, type Command } from "commander";
import { levels, type Level } from "../core/domain/level.js";
import type { Shard } from "../core/domain/run.js";
import { mixParts, protocolNames } from "../core/domain/suite.js";

export const defaultDatabase = "results/miscall.db";
export const formatNames = ["terminal", "json", "jsonl", "csv", "junit", "markdown", "html"];

export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (/^-?\d{1,15}$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = Number.isFinite(most) ? ` from ${least} to ${most}` : `, at least ${least}`;
    throw new InvalidArgumentError(`Expected a whole number${Number.isFinite(least) ? range : ""}.`);
  };
}

export function positive(most = Infinity): (text: string) => number {
  return (text) => {
    if (Number(text) > 0 && Number(text) < most) return Number(text);
    throw new InvalidArgumentError(`Expected a number above 0${Number.isFinite(most) ? ` and below ${most}` : ""}.`);
  };
}

export function shard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError("Expected I/N with I from 1 to N, such as 2/4.");
  return { index, count };
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function kinds(text: string, earlier: string[] = []): string[] {
  const given = text.split(",");
  if (given.every((kind) => mixParts.some((known) => known === kind))) return [...earlier, ...given];
  throw new InvalidArgumentError(`Expected one of ${mixParts.join(", ")}.`);
}

export function onlyOption(): Option {
  return new Option("--only <kind>", `only cases of this kind: ${mixParts.join(", ")} (repeatable)`).argParser(kinds);
}

function someLevels(text: string, earlier: Level[] = []): Level[] {
  const given = text.split(",").map((own) => levels.find((level) => `${level}` === own.trim()));
  if (given.every((level) => level !== undefined)) return [...earlier, ...given];
  throw new InvalidArgumentError(`Expected one of ${levels.join(", ")}.`);
}

export function levelOption(): Option {
  return new Option("--level <n>", "only tasks of this level, from 1 to 5 (repeatable)").argParser(someLevels);
}

export function protocolOption(): Option {
  return new Option("--protocol <name>", "what is spoken at the endpoint (default: chat)").choices(protocolNames);
}

export function serverOption(): Option {
  return new Option("--server <name>", "of an mcp.json, start only this server (repeatable)").argParser(repeated);
}

export function verboseOption(): Option {
  return new Option("--verbose", "print every finding and figure");
}

export function changedOption(): Option {
  return new Option("--changed", "only the cases of tools that differ from the baseline, with all tools still offered");
}

export function dbOption(): Option {
  return new Option("--db <file>", "the database").default(defaultDatabase);
}

export function withTarget(command: Command): Command {
  return withToolChoice(command.argument("<target>", "a suite, a tools file or module, or the URL of an MCP server"));
}

export function withToolChoice(command: Command): Command {
  return command
    .option("--include <pattern>", "only the tools with such a name (repeatable)", repeated)
    .option("--exclude <pattern>", "leave out the tools with such a name (repeatable)", repeated)
    .addOption(serverOption());
}

export function withCases(command: Command): Command {
  return command
    .option("--generate <count>", "generated cases (default: 500)", wholeNumber(0))
    .addOption(onlyOption())
    .addOption(levelOption())
    .option("--seed <number>", "the same seed gives the same cases (default: 1)", wholeNumber(-Infinity));
}

export function withEndpoint(command: Command): Command {
  return command
    .option("--base-url <url>", "the endpoint, usually ending in /v1")
    .option("--api-key-env <name>", "the environment variable that holds its key");
}

/** How requests are sent, and what they may cost. */
export function withSending(command: Command): Command {
  return withEndpoint(command)
    .addOption(protocolOption())
    .option("--concurrency <count>", "requests at a time to each endpoint (default: 8)", wholeNumber(1))
    .option("--requests-per-minute <count>", "for each endpoint", positive())
    .option("--timeout <seconds>", "for one whole reply (default: 120)", positive(86_400))
    .option("--retries <count>", "after a 5xx, a reset or a time-out; a 429 uses none (default: 4)", wholeNumber(0))
    .option("--max-cost <amount>", "stop when this much is spent", positive());
}

export function withModels(command: Command): Command {
  return withSending(
    command.option("--model <id>", "a model, or local:NAME for one on this computer (repeatable)", repeated),
  );
}

export function withReports(command: Command): Command {
  return command
    .option("--json", "print the report as JSON")
    .addOption(verboseOption())
    .option(
      "--out <file>",
      "also write a report, in the format of the file's ending, or FORMAT=FILE (repeatable)",
      repeated,
    )
    .option("--exit-zero", "exit 0 where a threshold is missed");
}
