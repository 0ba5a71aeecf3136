import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { project, root } from "./support/cli.js";
import { clinic } from "./support/clinic.js";

const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);
const read = (page) => readFileSync(join(root, page), "utf8");
const blocksOf = (language) =>
  pages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => [page, text]),
  );

function checkout(files) {
  const own = project(files);
  for (const folder of ["suites", "examples"]) cpSync(join(root, folder), own.path(folder), { recursive: true });
  return own;
}

/** `…` stands for any text, and as a line of its own for any lines. A run's or an audit's ID stands for any other. */
function patternOf(shown) {
  const escaped = shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\b[ra][\da-f]{7}\b/g, "\\w{8}");
  return new RegExp(`^${escaped.replace(/^ *…\n/gm, "(?:.*\\n)*?").replaceAll("…", ".*")}$`);
}

test.each(blocksOf("console"))("a sample in %s prints what it shows", async (_, sample) => {
  const own = checkout();
  for (const step of sample.split(/^\$ (?:npx )?miscall /m).slice(1)) {
    const [, command, shown] = /^(.*)\n([^]*)$/.exec(step);
    const { stdout } = await own.run(...parseArgsStringToArgv(command));
    expect(stdout).toMatch(patternOf(shown));
  }
});

test.each(blocksOf("yaml"))("a suite in %s loads, with the clinic's tools", async (_, sample) => {
  const own = checkout({ "suite.json": { ...clinic, ...parse(sample), generate: 1 } });
  expect(await own.run("world suite.json")).toMatchObject({ code: 0 });
});

test("each command that the docs show takes the flags that they give it", async () => {
  const own = project();
  const shown = pages
    .flatMap((page) => [...read(page).matchAll(/miscall ([a-z]+) ([^`#\n]*)/g)])
    .filter(([, , rest]) => rest.includes("--"));
  const helps = {};
  for (const [line, command, rest] of shown) {
    helps[command] ??= (await own.run(`${command} --help`)).stdout;
    for (const flag of rest.match(/--[a-z-]+/g)) expect(helps[command], line).toContain(flag);
  }
  expect(shown.length).toBeGreaterThan(20);
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each([...pages, "CHANGELOG.md", ...readdirSync(join(root, "labels")).map((set) => `labels/${set}/README.md`)])(
  "each link in %s leads somewhere",
  (page) => {
    const links = [...read(page).matchAll(/\]\((?!https?:)([^)# ]*)#?([^) ]*)\)/g)];
    const isBroken = ([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(root, target)) || (anchor !== "" && !anchorsOf(target).includes(anchor));
    };
    expect(links.filter(isBroken).map(([link]) => link)).toEqual([]);
  },
);
