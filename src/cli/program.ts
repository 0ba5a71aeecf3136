import { Command, Option } from "commander";
import { limits } from "../core/base/limits.js";
import { asJob } from "../io/child/scope.js";
import { ownPackage } from "../io/suite/shipped-file.js";
import {
  changedOption,
  dbOption,
  formatNames,
  levelOption,
  onlyOption,
  protocolOption,
  repeated,
  serverOption,
  shard,
  verboseOption,
  wholeNumber,
  withCases,
  withEndpoint,
  withModels,
  withReports,
  withSending,
  withTarget,
  withToolChoice,
} from "./options.js";
import { reportError } from "./report-error.js";

const { version, description } = ownPackage;

export const program = new Command("miscall").description(description).version(version).exitOverride();

/** A command's code is loaded when it runs, which keeps `--help` quick. It returns the exit code. */
const actions = {
  init: async () => (await import("./commands/init.js")).init,
  run: async () => (await import("./commands/run.js")).run,
  rejudge: async () => (await import("./commands/rejudge.js")).rejudge,
  cases: async () => (await import("./commands/cases.js")).cases,
  world: async () => (await import("./commands/world.js")).world,
  audit: async () => (await import("./commands/audit.js")).audit,
  runs: async () => (await import("./commands/runs.js")).runs,
  report: async () => (await import("./commands/report.js")).report,
  show: async () => (await import("./commands/show.js")).show,
  merge: async () => (await import("./commands/merge.js")).merge,
  compare: async () => (await import("./commands/compare.js")).compare,
  baseline: async () => (await import("./commands/baseline.js")).baseline,
  hunt: async () => (await import("./commands/hunt.js")).hunt,
  replay: async () => (await import("./commands/replay.js")).replay,
  lint: async () => (await import("./commands/lint.js")).lint,
  fix: async () => (await import("./commands/fix.js")).fix,
};

let exitCode = 0;

function command(name: keyof typeof actions, summary: string): Command {
  return program
    .command(name)
    .description(summary)
    .action(async (...given: unknown[]) => {
      const action = (await actions[name]()) as (...given: unknown[]) => Promise<number>;
      exitCode = await action(...given);
    });
}

withEndpoint(command("init", "write a starting suite"))
  .argument("[tools]", "a tools file or module, or the URL of an MCP server")
  .addOption(protocolOption())
  .option("--system <file>", "the file or module with your system prompt")
  .option("--mcp <command>", "the command that starts an MCP server")
  .option("--env <name>", "pass that server this variable, or NAME=VALUE (repeatable)", repeated)
  .addOption(serverOption())
  .option("--model <id>", "a model to list in the suite (repeatable)", repeated)
  .option("--out <file>", "the suite to write", "miscall.yaml")
  .option("--json", "print what was written as JSON");

withReports(withModels(withCases(withTarget(command("run", "attack the tools on each model, and gate on the result")))))
  .option("--repeats <count>", "times to send each case (default: 1)", wholeNumber(1, limits.repeats))
  .option("--dry-run", "estimate the requests, tokens and cost, and send nothing")
  .option("--resume", "finish the latest run of this suite if it is recent and unfinished, or else start one")
  .option("--resume-run <run>", "go on with this run, whatever its age, and send its errors again")
  .option("--max-requests <count>", "stop after this many requests", wholeNumber(1))
  .option("--baseline <run>", "send the cases of this run or baseline file again, and compare")
  .option("--no-baseline", "pass over the suite's baseline")
  .addOption(changedOption())
  .option("--shard <I/N>", "send only this part of the cases", shard)
  .addOption(dbOption());

withToolChoice(withReports(command("rejudge", "judge a stored run again by today's suite, and send nothing")))
  .argument("<run>", "a run's ID, or `latest`")
  .argument("[target]", "the suite (default: the one that the run was started with)")
  .addOption(dbOption());

withCases(withTarget(command("cases", "show the cases, and send nothing")))
  .option("--json", "a case a line")
  .option("--baseline <run>", "the cases that a run against this run or baseline file would send")
  .addOption(changedOption())
  .addOption(dbOption());

withSending(
  withToolChoice(
    command("world", "show what miscall believes about the tools, or make a world from logs or with a model"),
  ),
)
  .argument("[target]", "a suite, a tools file or module, or the URL of an MCP server")
  .option("--json", "print every fact with its source")
  .option("--out <file>", "write the world to a new file, for editing")
  .option("--from <log...>", "observe results, records and links in these logs, with no model")
  .option("--author <model>", "have this model draft the world, with its rules")
  .option("--dry-run", "show what the author's draft would cost, and send nothing")
  .option("--prompt", "print an author's instructions with the tools, for your own coding agent")
  .option("--run <run>", "show the world that was stored with this run, or with `latest`")
  .addOption(dbOption());

withReports(command("audit", "judge the calls in production logs, with no model"))
  .argument("<log...>", "files, folders, or - for standard input")
  .option("--tools <target>", "the tools, where the log has none; a suite gives its rules and known failures too")
  .addOption(serverOption())
  .option("--save-cases <file>", "add each failure to this file, as a case that a suite can include")
  .option(
    "--conversation <id>",
    'save this session, trace or "record N" in place of the failures (repeatable)',
    repeated,
  )
  .option(
    "--containing <text>",
    "save each conversation that holds this text in place of the failures (repeatable)",
    repeated,
  )
  .option(
    "--up-to <number>",
    "end those cases with this message of the user's (default: the last that was acted on)",
    wholeNumber(1),
  )
  .option("--mask <pattern>", "also hide what this regular expression matches (repeatable)", repeated)
  // As the negation of --mask, it would drop the user's own patterns.
  .addOption(
    Object.assign(new Option("--no-mask", "show secrets, e-mail addresses, and phone and card numbers"), {
      negate: false,
    }),
  )
  .addOption(dbOption());

command("runs", "list the stored runs, with each model's history")
  .option("--json", "print them as JSON")
  .addOption(dbOption());

command("report", "show a stored run or audit")
  .argument("[run]", "a run's or an audit's ID (default: the latest run)")
  .addOption(new Option("--format <format>", "by default that of --out, or terminal").choices(formatNames))
  .addOption(new Option("--json", "print it as JSON, besides any file of --out").conflicts("format"))
  .option("--out <file>", "write it to a file")
  .addOption(verboseOption())
  .addOption(dbOption());

command("show", "print a stored trial as a conversation")
  .argument("<id>", "a trial's ID, as reports show it")
  .option("--json", "print it as JSON")
  .addOption(dbOption());

withReports(command("merge", "join the databases of shards into one run"))
  .argument("<file...>", "the shards' databases")
  .addOption(dbOption());

command("compare", "test whether a run regressed from another")
  .argument("<a>", "the baseline: a run's ID or a baseline file")
  .argument("<b>", "the later run's ID")
  .option("--json", "print the result as JSON")
  .addOption(dbOption());

command("baseline", "write a run as a baseline file, to commit or keep")
  .argument("[run]", "a run's ID (default: the latest)")
  .option("--out <file>", "the file (default: standard output)")
  .option("--json", "with --out, print what was written as JSON")
  .addOption(dbOption());

withModels(withTarget(command("hunt", "search for failures, shrink each, and save them beside the suite")))
  .option("--max-requests <count>", "the budget, for all models together (default: 300 for each)", wholeNumber(1))
  .addOption(onlyOption())
  .addOption(levelOption())
  .option("--seed <number>", "for the search (default: 1)", wholeNumber(-Infinity))
  .option("--json", "print the failures as JSON")
  .option("--exit-zero", "exit 0 where failures are found")
  .addOption(dbOption());

withEndpoint(command("replay", "send a stored trial again"))
  .argument("<id>", "a trial's ID, as reports show it")
  .option("--curl", "print the request as a curl command, and send nothing")
  .option("--json", "print the new trial as JSON")
  .addOption(dbOption());

withTarget(command("lint", "find weak places in the tools, with no model"))
  .option("--json", "print the findings as JSON")
  .addOption(new Option("--format <format>", "(default: text)").choices(["text", "json", "sarif"]))
  .option("--all", "show every finding, and not a few of each rule")
  .option("--provider <name>", "check portability for this provider only (repeatable)", repeated)
  .option("--run <run>", "put first the findings where models failed in this run, or in `latest`")
  .addOption(dbOption());

withModels(withTarget(command("fix", "propose a better schema, and measure it on held-out cases")))
  .option("--max-requests <count>", "the budget, for all models together (default: 800 for each)", wholeNumber(1))
  .addOption(onlyOption())
  .addOption(levelOption())
  .option("--seed <number>", "for the cases (default: 1)", wholeNumber(-Infinity))
  .option("--drafter <id>", "a model that drafts descriptions")
  .option("--out <file>", "where to write the tools (default: beside their source, as NAME.fixed)")
  .option("--force", "overwrite that file")
  .option("--json", "print the result as JSON")
  .addOption(dbOption());

/** Runs one command, and gives its exit code. */
export function runCommand(args: string[]): Promise<number> {
  return asJob(() => program.parseAsync(args, { from: "user" })).then(() => exitCode, reportError);
}
