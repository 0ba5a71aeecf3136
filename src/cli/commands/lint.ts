import { InputError } from "../../core/base/input-error.js";
import { suggestion } from "../../core/base/nearest.js";
import type { FailureGroup } from "../../core/domain/results/findings.js";
import { rungOf } from "../../core/lint/ladder.js";
import { lint as findingsOf } from "../../core/lint/lint.js";
import { makersOfProtocols, providers, unchecked, type Provider } from "../../core/lint/providers/providers.js";
import { withStore } from "../../io/store/store.js";
import { loadSuite } from "../../io/suite/load.js";
import { summaryOf } from "../../jobs/run/conclude.js";
import { sarif } from "../../report/sarif.js";
import { findingBlocks } from "../../report/sections/findings.js";
import { exitCodes } from "../exit-codes.js";
import { overridesOf, type SuiteFlags } from "../host.js";
import { printResult } from "../output.js";

interface Flags extends SuiteFlags {
  db: string;
  json?: boolean;
  format?: "text" | "json" | "sarif";
  all?: boolean;
  run?: string;
  provider?: string[];
}

function providerNamed(name: string): Provider {
  const provider = makersOfProtocols.get(name.toLowerCase()) ?? providers.find((known) => known === name.toLowerCase());
  if (!provider) throw new InputError(`There is no provider "${name}". ${suggestion(name, [...providers])}`);
  return provider;
}

function failuresOf(id: string, db: string): Promise<FailureGroup[]> {
  return withStore(db, { create: false }, (store) => {
    const { failures, slips } = summaryOf(store.open(id), store);
    return [...failures, ...slips];
  });
}

export async function lint(target: string, flags: Flags): Promise<number> {
  const { suite, tools } = await loadSuite(target, overridesOf(flags), process.env);
  const failures = flags.run ? await failuresOf(flags.run, flags.db) : [];
  const named = flags.provider && [...new Set(flags.provider.map(providerNamed))];
  const findings = findingsOf(tools, { settings: suite.lint, links: suite.links, providers: named, failures });
  const notChecked = (named ?? []).map((provider) => ({ provider, what: unchecked[provider] }));
  const ladder = tools.map((tool) => ({ tool: tool.name, rung: rungOf(tool) }));
  const format = flags.json ? "json" : (flags.format ?? "text");
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const placed = findings.map((finding) => {
    const tool = byName.get(finding.tool);
    const line = tool?.document.lineOf(finding.schemaPath ? tool.parametersAt + finding.schemaPath : tool.at) ?? null;
    return { ...finding, file: tool && line !== null ? tool.document.file : target, line };
  });
  const value = format === "sarif" ? sarif(placed) : { findings: placed, ladder, notChecked };
  await printResult({ json: format !== "text" }, value, () =>
    findingBlocks({ findings, ladder, notChecked }, flags.all ?? false),
  );
  return findings.some(({ severity }) => severity === "error") ? exitCodes.fail : exitCodes.pass;
}
