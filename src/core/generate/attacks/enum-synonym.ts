import { itemAt } from "../../base/item-at.js";
import { nearMiss } from "../near-miss.js";

function table(pairs: string): Map<string, string> {
  const rows = pairs.split(";").map((pair) => pair.trim().split("="));
  return new Map(rows.map((row) => [itemAt(row, 0), itemAt(row, 1)]));
}

/** Each can mean one member only, so a call with any other member is a slip. */
const aliases = table(`
  us-east-1=North Virginia; us-west-2=Oregon; eu-central-1=Frankfurt; eu-west-1=Ireland; usd=US dollars; eur=euros;
  gbp=pounds sterling; asc=ascending; desc=descending; daily=every day; weekly=every week; monthly=every month;
  celsius=centigrade; fahrenheit=°F; en=English; de=German; fr=French; jpeg=jpg; markdown=md`);

/** Each might fairly be taken for another member too. */
const synonyms = table(`
  ascending=A to Z; descending=Z to A; high=important; low=minor; medium=moderate; normal=regular; urgent=critical;
  open=unresolved; closed=finished; all=everything; public=everyone; private=only me; draft=unsent; paid=settled;
  overdue=late; cancelled=called off; pending=waiting; active=live; required=mandatory; optional=nice to have;
  create=make; update=edit; delete=remove; get=fetch; list=show all; add=append; created=creation date;
  updated=last modified; text=plain; default=standard; standard=regular; error=failure; warning=warn; small=little;
  large=big; card=Visa; left=primary`);

function otherWordsFor(member: string): string[] {
  const word = aliases.get(member.toLowerCase()) ?? synonyms.get(member.toLowerCase());
  return word === undefined ? [] : [word];
}

export const enumSynonym = nearMiss("enum-synonym", otherWordsFor, (member) => !aliases.has(member.toLowerCase()));
