// An audit's transcripts, as the rows of its page.
import { groupBy, groupsByKey } from "../../core/base/group-by.js";
import { distinct } from "../../core/base/json.js";
import { oneLine, printable } from "../../core/base/text.js";
import { signatureKey } from "../../core/domain/finding.js";
import type { FullAudit, Transcript, TranscriptFault, TranscriptLine } from "../../core/domain/results/transcript.js";
import { faultLine, markedArguments } from "../conversation/marks.js";
import type { ShownMessage } from "../conversation/shown.js";
import type { Entry } from "../html/page/data.js";
import { placeOf } from "../text.js";
import { causesOf, type Opener } from "./cards.js";
import { worstToolsFirst } from "./tools.js";

/** For a line, the cards that it is an instance of. */
type CardsOf = (line: TranscriptLine) => [facet: "finding" | "suspect" | "error", place: string][];

function cardFinder(audit: FullAudit): CardsOf {
  const places = {
    finding: new Map(causesOf(audit).flatMap((own, index) => own.map((group) => [signatureKey(group), index + 1]))),
    suspect: new Map(audit.suspects.map((group, index) => [signatureKey(group), index + 1])),
  };
  return ({ faults = [], error }) =>
    error === undefined
      ? faults.map(({ group, isSuspect }) => {
          const facet = isSuspect ? "suspect" : "finding";
          return [facet, `${places[facet].get(group)}`];
        })
      : [["error", `${error + 1}`]];
}

const tagOf = ({ kind, isSuspect }: TranscriptFault): string => (isSuspect ? "suspect" : kind);

function tagsOf({ faults = [], error }: TranscriptLine): string[] {
  return error === undefined ? faults.map(tagOf) : ["error"];
}

const toolOf = ({ tool = "" }: TranscriptLine): string => oneLine(tool);

function roleOf({ role, tool = "", turn = 0 }: TranscriptLine): string {
  if (role === "gap") return "…";
  return role === "call" ? `reply ${turn + 1} calls ${oneLine(tool, 80)}` : role;
}

function messagesOf(lines: TranscriptLine[], cardsOf: CardsOf): ShownMessage[] {
  const repeatedBy = new Map(lines.map(({ repeats, turn }) => [repeats, turn]));
  function noteOf({ error, recovers }: TranscriptLine, index: number): ShownMessage["note"] {
    const again = repeatedBy.get(index);
    if (again !== undefined) return { text: `Reply ${again + 1} makes this call again.`, tone: "doubt" };
    if (error !== undefined) return { text: "The tool returned an error.", tone: "doubt" };
    return recovers && { text: "This call got past the error.", tone: "good" };
  }
  return lines.map((line, index) => {
    const { text, faults = [], repeats, error } = line;
    const tags = tagsOf(line);
    const filters = [...cardsOf(line), ...tags.map((tag) => ["fault", tag]), ["tool", toolOf(line)]];
    return {
      role: roleOf(line),
      pieces: faults.length > 0 ? markedArguments(text, faults) : [[printable(text)]],
      faults: faults.map((fault) => `${fault.isSuspect ? "suspect: " : ""}${faultLine(fault)}`),
      note: noteOf(line, index),
      opensFor: tags.length > 0 ? filters.map((own) => own.join("=")) : undefined,
      proof: repeats === undefined ? (error === undefined ? undefined : [index - 1]) : [repeats, repeats + 1],
    };
  });
}

const idOf = (index: number): string => `c${index + 1}`;

function entryOf(
  { file, conversation, models, lines }: Transcript,
  id: string,
  cardsOf: CardsOf,
  tools: Set<string>,
): Entry {
  const marked = lines.filter((line) => tagsOf(line).length > 0);
  const faulty = marked.filter(({ faults }) => faults);
  const tags = distinct([...faulty, ...marked].flatMap(tagsOf));
  const cards = groupBy(marked.flatMap(cardsOf), ([facet]) => facet).map((own) => [
    own[0][0],
    distinct(own.map(([, place]) => place)),
  ]);
  const places = faulty.flatMap(({ tool = "", faults = [] }) => faults.map(({ path }) => placeOf({ tool, path })));
  const first = lines.indexOf((faulty[0] ?? marked[0]) as TranscriptLine);
  return {
    id,
    facets: {
      ...(Object.fromEntries(cards) as Entry["facets"]),
      model: models.map((model) => oneLine(model)),
      tool: distinct(marked.map(toolOf)).filter((tool) => tools.has(tool)),
      fault: tags,
    },
    isClean: false,
    tags: tags.map((tag) => [tag, tag === "error" || tag === "suspect" ? "doubt" : "bad"]),
    title: oneLine(distinct(places.length > 0 ? places : marked.map(toolOf)).join(", ")),
    asides: [...models, conversation].map((aside) => oneLine(aside)),
    prompt: oneLine(lines.slice(0, first).findLast(({ role }) => role === "user")?.text ?? "", 160),
    about: oneLine(`${file}, ${conversation}`, 1000),
    conversation: messagesOf(lines, cardsOf),
  };
}

/** Those with a finding come first. */
export function* auditEntries(audit: FullAudit): Generator<Entry> {
  const cardsOf = cardFinder(audit);
  // A name that was made up is no tool to choose.
  const tools = new Set(worstToolsFirst(audit).map(({ tool }) => oneLine(tool)));
  for (const withFinding of [true, false])
    for (const [index, transcript] of audit.transcripts.entries())
      if (transcript.lines.some(({ faults }) => faults) === withFinding)
        yield entryOf(transcript, idOf(index), cardsOf, tools);
}

export function openerOf(audit: FullAudit): Opener {
  const cardsOf = cardFinder(audit);
  const keyOf = ({ file, conversation }: Pick<Transcript, "file" | "conversation">): string =>
    `${file}\n${conversation}`;
  const threads = groupsByKey(audit.transcripts.entries(), ([, own]) => keyOf(own));
  return (filter, example) => {
    for (const [index, { lines }] of threads.get(keyOf(example)) ?? []) {
      // A result has the turn of the call above it.
      const at = lines.findIndex(
        (line, place) =>
          (line.turn ?? lines[place - 1]?.turn) === example.turn &&
          cardsOf(line).some(([facet, own]) => filter[facet] === own),
      );
      if (at >= 0) return { ...filter, trial: idOf(index), at: `${at}` };
    }
    return undefined;
  };
}
