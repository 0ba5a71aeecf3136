import { bigStructure } from "./big-structure.js";
import { changeOfMind } from "./change-of-mind.js";
import { deepConversation } from "./deep-conversation.js";
import { derivedValues } from "./derived-values.js";
import { exactIdentifiers } from "./exact-identifiers.js";
import { exactText } from "./exact-text.js";
import { longText } from "./long-text.js";
import { onlyRequired } from "./only-required.js";
import { ownWords } from "./own-words.js";
import { severalCalls } from "./several-calls.js";
import type { HardStrategy } from "./strategy.js";

/** docs/cases.md has a row for each. */
export const hardStrategies: HardStrategy[] = [
  exactText,
  bigStructure,
  severalCalls,
  exactIdentifiers,
  derivedValues,
  longText,
  onlyRequired,
  changeOfMind,
  ownWords,
  deepConversation(10),
  deepConversation(50),
];
