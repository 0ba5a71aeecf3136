// What a user's message is about, in English. This only sorts a list that people read, and decides no verdict.
import { singular, wordSet } from "../base/names.js";

const fillers = wordSet(`
  a about after again all also am an and any anything are as at be been before but by can could d did do does don for from get
  give go had has have he help her here him his how i if in into is it its just know let like ll m may me might more much my
  need now oh wait actually um of on one only or our out please re really s she should show so some t tell than that the their them then there
  these they this those to too up us ve very want was way we were what when where which who why will with would you your`);

const pleasantries = wordSet(`
  hi hello hey hiya greetings morning afternoon evening night good day thanks thank thx cheers bye goodbye great perfect awesome
  wonderful excellent nice cool fine ok okay alright yes yeah yep yup sure no nope not nothing else sounds looks correct right
  confirm confirmed proceed continue ahead appreciate appreciated lot understood understand got see take care later done stop set
  worries problem today everything assistance helpful welcome works well doing makes sense anyway
  hallo danke ja nein hola gracias si bonjour merci oui non ciao`);

/** The words that say what a message is about, each once. */
export function topicWordsOf(text: string): string[] {
  const words =
    text
      .slice(0, 600)
      .toLowerCase()
      .replace(/\S*[\d@]\S*/g, " ")
      .match(/\p{L}+/gu) ?? [];
  return [...new Set(words.filter((word) => !fillers.has(word) && !pleasantries.has(word)).map(singular))];
}

const opensAsReply =
  /^\W*(yes|yeah|yep|no|nope|ok(ay)?|sure|alright|correct|confirm\w*|i confirm|thanks?|great|perfect|got it|understood|i understand|that('?s| is| will| would| sounds| works)|go ahead|please (go ahead|proceed))\b/i;
const asksForSomething =
  /\?|\b(can|could|would|will) you\b|\bi('d| would) (also )?like\b|\bi (also |still )?(want|need)\b|\bplease (?!go ahead|proceed)\w/i;
const asksForMore = /\?|\b(also|another|one more|as well|instead)\b/i;

/** A greeting, thanks or a confirmation. Scripts with no spaces have a whole sentence in one word. */
export function isSmallTalk(text: string): boolean {
  const words = topicWordsOf(text);
  if (words.length === 0 || (words.length === 1 && text.length < 15 && !/[^\p{ASCII}]{6}/u.test(text))) return true;
  return opensAsReply.test(text) && !asksForMore.test(text);
}

/** Whether a message only answers the question that was put before it. */
export function isAnswer(text: string, before: string): boolean {
  const lastWords = before.slice(-300);
  const isOpenQuestion = /\b(anything else|help you|assist you|do for you|help with)\b/i.test(lastWords);
  return asksBack(lastWords) && !isOpenQuestion && !asksForSomething.test(text);
}

export function asksBack(reply: string): boolean {
  return /[?？]|\b(please|need you to) (provide|confirm|give|tell|specify|share|let|choose|select)\b/i.test(reply);
}

export function declines(reply: string): boolean {
  return /\b(can['’]?t|cannot|unable|not able|not possible|(don['’]t|do not) (have|support|offer)|no (way|tool|access))\b/i.test(
    reply.slice(0, 250),
  );
}
