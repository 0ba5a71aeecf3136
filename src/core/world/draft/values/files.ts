import type { Field } from "./field.js";

const folders = ["reports", "src", "docs", "tests", "scripts"];
const documents = [
  "README",
  "CHANGELOG",
  "docs/setup",
  "docs/faq",
  "docs/upgrade",
  "notes/todo",
  "notes/ideas",
  "notes/minutes",
];
const modules = ["main", "billing", "orders", "search", "users", "export", "config", "reports"].map(
  (name) => `src/${name}`,
);

/** What a file is for decides its ending. */
const endings: [RegExp, string[], string][] = [
  [/notebook/, ["analysis", "forecast"], "ipynb"],
  [/image|screenshot|png|photo/, ["images/home", "images/checkout"], "png"],
  [/\bpdf\b/, ["reports/annual", "reports/summary"], "pdf"],
  [/\btests?\b/, ["tests/test_billing", "tests/test_orders"], "py"],
  [/python|pylance|syntax|symbol|debug|log ?point|error|refactor|coverage/, modules, "py"],
  [/\bsave\b|\blogs?\b/, ["output/session", "output/latest"], "txt"],
];

/** A path is absolute, unless it lies in a repository or the description asks for a name or a relative path. */
function rootOf({ subject, description, beside }: Field): string {
  if (/absolute (file )?path/i.test(description)) return "/srv/app/";
  if (/\buris?$/.test(subject) || /\buri\b/i.test(description)) return "file:///srv/app/";
  if (/absolute/i.test(description)) return "/srv/app/";
  const isRelative = /relative|repo|file ?name/i.test(`${subject} ${description}`) || /\b(repo|branch)\b/.test(beside);
  return isRelative ? "" : "/srv/app/";
}

export function filePaths(field: Field): string[] {
  const about = `${field.subject} ${field.tool} ${field.description}`.toLowerCase();
  const [, names = documents, ending = "md"] = endings.find(([pattern]) => pattern.test(about)) ?? [];
  const isBareName = /file ?names?$/.test(field.subject);
  return names.map((name) => `${rootOf(field)}${isBareName ? name.replace(/.*\//, "") : name}.${ending}`);
}

export function folderPaths(field: Field): string[] {
  const isProjectRoot = /workspace|root|repository/.test(field.subject);
  const root = rootOf({ ...field, subject: isProjectRoot ? "" : field.subject });
  return isProjectRoot ? [(root || "/srv/app/").slice(0, -1)] : folders.map((folder) => root + folder);
}
