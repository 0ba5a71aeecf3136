import { wordSet, wordsOf } from "../../base/names.js";

const readingVerbs = wordSet(`
  get list search find read fetch retrieve show view lookup look describe query check count inspect browse analyze
  calculate compute compare validate verify explain summarize preview export download recommend inform return provide`);

const otherVerbs = wordSet(`
  create add make new insert update edit modify change set put patch replace rename move copy delete remove drop clear
  cancel close open send post publish reply forward notify invite schedule book reserve order pay charge refund issue
  void record log save store write upload import run execute exec call invoke start stop restart trigger deploy install
  uninstall build generate convert translate assign unassign approve reject submit merge push fork star unstar mark
  enable disable activate deactivate register connect switch select click type press fill drag hover navigate go wait
  take resize scale manage apply resolve request dismiss archive restore transfer attach link sync reset use perform
  handle evaluate aggregate watch commit comment ask report configure test play scroll tag share subscribe print snapshot capture`);

export function isReadingVerb(word: string): boolean {
  return readingVerbs.has(word);
}

export function isVerb(word: string): boolean {
  return readingVerbs.has(word) || otherVerbs.has(word);
}

/** The first verb of a name, which may follow a prefix such as `browser_`. */
export function verbOf(name: string): string | undefined {
  return wordsOf(name).find(isVerb);
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<!\b(?:e\.g|i\.e|etc|vs)\.)(?<=[.!?])\s+|\n+/).filter(Boolean);
}
