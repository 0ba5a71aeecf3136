import type { Json } from "../../../base/json.js";
import { drawn, fixed, words } from "../../stock/pool.js";
import { cloudCalls, column, edits, places, resourceKinds } from "../../stock/records.js";
import { chores, emails, phones, problems, reasons, sentences, slugs, titles, urls } from "../../stock/texts.js";
import { labelsFor } from "../records/twins.js";
import { hostnames, ipAddresses, uuids } from "./by-format.js";
import type { Field } from "./field.js";
import { filePaths, folderPaths } from "./files.js";
import { days, instants } from "./moments.js";

type Values = (field: Field) => Json[];

export const usernames = drawn("usernames");
export const branches = words("main release-2.4 fix-login feature/export");
export const fullNames = drawn("fullNames");
export const commitHashes = drawn("commitHashes");
export const recordNumbers = drawn("recordNumbers");
const departments = drawn("departments");
const teams = words("finance backend marketing research legal platform support design security sales");
const addresses = drawn("addresses");
const currencies = words("USD EUR GBP");
const cities = column(places, 0);

const searchTerms: Values = ({ tool, description }) => {
  const about = `${tool} ${description}`.toLowerCase();
  if (/^(create|generate)/.test(tool)) return ["A small dashboard that charts monthly sales"];
  if (/question|natural language|plain text/.test(about))
    return ["How is the login timeout configured?", "Where are invoices exported?"];
  if (/\b(web|internet|wikipedia|youtube|pubmed|news)\b/.test(about))
    return ["vitamin D and sleep", "history of vaccines"];
  if (/product|shop|catalog/.test(about)) return ["wireless keyboard", "laptop stand"];
  return ["login", "invoice", "onboarding", "release notes"];
};

const programs: Values = ({ subject, description, tool }) => {
  if (/python|pylance|notebook/i.test(`${subject} ${tool} ${description}`))
    return ["print(2 + 2)", "print(sorted([3, 1, 2]))"];
  if (/playwright/i.test(description)) return ["async (page) => page.title()"];
  if (/worker/i.test(description)) return ["export default { fetch: () => new Response('ok') }"];
  if (/function$/.test(subject)) return ["() => document.title"];
  return /expression$/.test(subject) ? ["orders.length"] : ["function add(a, b) { return a + b; }"];
};

/** "Source" and "to" mean whatever the tool moves or converts. */
const ends: Values = (field) => {
  const about = `${field.subject} ${field.tool}`;
  if (/\bfiles?\b/.test(about)) return filePaths(field);
  if (/\b(dir|directory|folder)\b/.test(about)) return folderPaths(field);
  if (/currency|exchange/.test(about)) return currencies();
  if (/mail|send|message|invite/.test(about)) return emails();
  if (/translat/.test(about)) return ["en", "de", "fr"];
  if (/transfer|pay|account/.test(about)) return recordNumbers();
  if (/chart|diagram|graph|edge/.test(about)) return departments().slice(0, 3);
  if (/walk|route|directions|ride/.test(about)) return addresses();
  return /(origin|destination)$/.test(field.subject) || /flight|trip|distance/.test(about) ? cities() : [];
};

const headings: Values = ({ subject, tool }) => {
  if (/\baxis\b/.test(subject)) return / x /.test(subject) ? ["Category"] : ["Value"];
  if (/movie|film/.test(`${subject} ${tool}`)) return ["Casablanca", "Spirited Away", "Metropolis"];
  if (/chart|diagram|\bmap\b/.test(tool)) return ["Sales overview", "Results for the year"];
  return /issue|incident|bug|ticket/.test(`${subject} ${tool}`) ? problems() : titles();
};

/** Such a name may well be barred from holding a space. */
const isOfMachines = (subject: string): boolean =>
  !/\b(account|entity|payee|section|list|board|view|group|milestone|plan|campaign|template|role|page)\b/.test(subject);

const plainNames: Values = ({ tool, subject }) => {
  if (/chart|graph|diagram|\bmap\b/.test(tool)) return departments();
  return /\b(email address|phone|people|staff)\b/.test(tool)
    ? fullNames()
    : isOfMachines(subject)
      ? slugs()
      : labelsFor(subject.replace(/ ?names?$/, ""), "name");
};

/** Matched against a field's subject. The first match counts, so the narrow ones come first. */
export const byName: [RegExp, Values][] = [
  // People and places.
  [/e ?mails?( address(es)?)?$|recipients?$|^b?cc$|sender$|attendees?$/, emails],
  [/phone( number)?$|mobile$|fax$/, phones],
  [/(first|middle|given) name$/, drawn("firstNames")],
  [/(last|family) name$|surname$/, drawn("lastNames")],
  [
    /(user ?names?|^users?|login|author|actor|assignees?|reviewers?|managers?|members?|developer|assigned to|(requested|created) by)$/,
    usernames,
  ],
  [
    /(full|display|person|customer|contact|friend|employee|guest|patient|passenger)( new)? name$|(person|receiver)$/,
    fullNames,
  ],
  [/(owner|org|organization)( name)?$/, words("example-corp sample-labs")],
  [/(company|customer|client|vendor|supplier)( name)?$/, drawn("companies")],
  [/job title$/, drawn("jobTitles")],
  [/(street( address)?|address( line)? ?1|^line ?1)$/, drawn("streets")],
  [/(address( line)?|^line) ?2$/, fixed("Apt 4", "Suite 210")],
  [/\bip( address)?$/, ipAddresses],
  [/address$/, addresses],
  [/(zip|post|postal)( ?code)?$/, words("80202 80205")],
  [/(city|location|place)( name)?$/, cities],
  [/country code$/, column(places, 2)],
  [/country( name)?$/, column(places, 1)],
  [
    /(state|province)$/,
    ({ beside }) => (/city|country|zip|postal/.test(beside) ? column(places, 3)() : ["open", "closed"]),
  ],
  [/county$/, column(places, 4)],
  [/(time ?zone|^tz)$/, column(places, 5)],
  [/region( name)?$/, words("us-east-1 eu-west-1")],
  [
    /(language|lang|locale)$/,
    ({ description }) => (/python|programming|source code/i.test(description) ? ["python"] : ["en", "de", "fr"]),
  ],
  [/password$/, drawn("passwords")],
  // Moments.
  [/birth|\bdob$|\bborn\b/, words("1984-03-12 1975-11-30 1992-07-04 1968-01-23")],
  [/\bts$/, words("1712345678.123456 1712431902.004200 1712518211.551900")],
  [/\byear$/, words("2022 2023 2024")],
  [/(timestamp|(date)?time| at|^since|^until|^start|^end)$|\btime (min|max)$/, instants],
  [/\bdate\b|(birthday|deadline|due|\bday| on)$/, days],
  // Files and the web.
  [/(dir|directory|folder|cwd|workspace root|repository path)( paths?| names?)?$/, folderPaths],
  [/file (text|contents?)$/, sentences],
  [/((file)?paths?|files?|file ?names?|file uris?)$/, filePaths],
  [/(urls?|uris?|link|website|endpoint)$/, urls],
  [/(host|hostname|domain)$/, hostnames],
  [/(source|destination|origin|target|src|dest|\bfrom|\bto)$/, ends],
  // Identifiers.
  [/(uuid|guid)$/, uuids],
  [/(sha|hash|commit id)$/, commitHashes],
  [/cve( ids?)?$/, words("CVE-2021-44228 CVE-2014-0160")],
  [/extension ids?$/, words("ms-python.python esbenp.prettier-vscode")],
  [/command id$/, words("workbench.action.files.save editor.action.formatDocument")],
  [/\b(ids?|number|sku)$/, recordNumbers],
  // Software.
  [/(branch|^(git |base |head )?ref|^head|^base)$/, branches],
  [/\bref$/, recordNumbers],
  [/(repo|repository)( name)?$/, words("website billing-api mobile-app data-pipeline")],
  [/api version$/, column(resourceKinds, 1)],
  [/^kind$/, ({ tool }) => (/resource/.test(tool) ? column(resourceKinds, 0)() : [])],
  [/python version$/, words("3.11 3.12")],
  [/version$/, words("2.4.1 1.0.0")],
  [/(namespace|environment|profile)( name)?$/, words("staging production")],
  [
    /(pod|container|node|resource|worker|cluster|server)( name)?$/,
    ({ tool }) => (/chart|graph|diagram/.test(tool) ? departments().slice(0, 3) : ["web-1", "api-2", "worker-3"]),
  ],
  [/^image$/, words("nginx:1.27 redis:7")],
  [/^service name$/, ({ description }) => (/AWS/.test(description) ? column(cloudCalls, 0)() : slugs())],
  [/^operation name$/, column(cloudCalls, 1)],
  [/packages?( list| names?)?$/, words("requests pandas numpy pytest")],
  [/(symbol|function|method|test) names?$/, words("parse_order send_invoice load_config")],
  [/(sql|statement)$/, fixed("SELECT id, status FROM orders LIMIT 10", "SELECT count(*) FROM customers")],
  [/(condition|where)$/, fixed("status = 'open'", "total > 100")],
  [/(commands?|cmd)$/, fixed("ls -la", "git status", "df -h")],
  [/(promo|discount|coupon|voucher) code$/, words("SPRING20 WELCOME10")],
  [/(resolution|close) code$/, words("Solved Duplicate")],
  [/^(new |source |python )?code$|(snippet|script|expression|function)$/, programs],
  [/code$/, drawn("codes")],
  [/(database|db)( name)?$/, words("shop analytics crm")],
  [/(collection|table)( new| old)?( name)?$/, words("orders customers inventory invoices")],
  [/index( name)?$/, words("status_1 created_at_1")],
  [/time field$/, words("created_at")],
  [/(fields?|columns?|property)( names?)?$/, words("status priority category")],
  [/^(old|find|original) (str|string|text|content)$/, column(edits, 0)],
  [/^(new|replace|replacement) (str|string|text|content)$/, column(edits, 1)],
  [/(bucket|slug|alias|queue|dataset|project)( name)?$/, slugs],
  [/(object|file) key$|prefix$/, words("reports/march.txt reports/april.txt notes/todo.txt")],
  [
    /\bkey$/,
    ({ description }) =>
      /press/.test(description) ? ["Enter", "Escape"] : ["team", "env", "project", "cost-center", "owner", "tier"],
  ],
  [/\bvalues?$/, words("finance prod atlas marketing internal research")],
  // Business.
  // These are the examples of the IBAN registry, and belong to nobody.
  [/\biban$/, words("DE89370400440532013000 GB29NWBK60161331926819 FR1420041010050500013M02606")],
  [/\b(bic|swift)( code)?$/, words("COBADEFFXXX NWBKGB2L")],
  [/reaction$|emoji name$/, words("thumbsup eyes tada")],
  [/channel( name)?$/, words("general support releases")],
  [/currency( code)?$/, currencies],
  [/(amount|price|total|cost)$/, words("120.50 49.99")],
  [/(product|item name|^item)( name)?$/, drawn("products")],
  [/(category|categories|subcategory)( name)?$/, departments],
  [/tag( name)?$/, ({ beside }) => (/\b(repo|image)\b/.test(beside) ? ["v2.4.1", "v1.0.0"] : teams())],
  [/(tags|labels?|group|team|department)( new)?( names?)?$/, teams],
  [/roles?$/, words("editor viewer admin")],
  [/status$/, words("open closed")],
  [/html$/, fixed("<p>The agenda is attached.</p>", "<p>We are <b>closed</b> on Friday.</p>")],
  [/(priority|urgency|impact|risk|severity)$/, words("high medium low")],
  [/colou?rs?$/, drawn("colours")],
  [/emojis?$/, words("📌 🚀 ✅")],
  [/weather$/, words("rainy snowy sunny")],
  [/(duration|minutes)$/, words("30 45 60")],
  [/playlist( name)?$/, drawn("playlists")],
  // Prose.
  [/(query|search|search text|keywords?|terms?|^q|pattern|language string)$/, searchTerms],
  [/(tasks?|todos?|prompt|thought)( name| title)?$|commit (message|title)$/, chores],
  [/(title|subject|summary|topic|heading|short description|(event|meeting) name)$/, headings],
  [/(reason|rationale|explanation)$/, reasons],
  [
    /(description|body|message|text|contents?|comments?|notes?|details|memo|instructions)$/,
    ({ tool }) => (/chart|cloud/.test(tool) ? departments() : sentences()),
  ],
  [/\bnames?$/, plainNames],
];
