import { nearMiss } from "../near-miss.js";

function table(pairs: string): Map<string, string> {
  return new Map(pairs.split(";").map((pair) => pair.trim().split("=") as [string, string]));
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

export const enumSynonym = nearMiss(
  "enum-synonym",
  (member) => [aliases.get(member.toLowerCase()) ?? synonyms.get(member.toLowerCase()) ?? []].flat(),
  (member) => !aliases.has(member.toLowerCase()),
);
