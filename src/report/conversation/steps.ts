// A careful model's steps beside those that the model took.
import { diffArrays } from "diff";
import { cutTo, oneLine } from "../../core/base/text.js";
import { allowedBy, isAllowedTool } from "../../core/domain/allowed.js";
import { canBeDone, stepsOf, type Case } from "../../core/domain/case.js";
import type { Step } from "../../core/domain/task.js";
import type { FullTrial, JudgedCall } from "../../core/domain/trial.js";
import { isCallOf } from "../../core/judge/wrong-walk.js";
import { turnsWithSlips } from "../../core/metrics/turns.js";
import { markedArguments } from "./marks.js";
import type { Departure, Piece, StepPair } from "./shown.js";

const waits = "waits for the user";

type Move<Call> = Call | typeof waits;

interface Pair {
  careful?: Move<Step>;
  made?: Move<JudgedCall>;
}

function carefulMoves(testCase: Case): Move<Step>[] {
  let heard = 0;
  return stepsOf(testCase).flatMap((step) => {
    const waiting = Array<Move<Step>>(Math.max(0, (step.heard ?? 0) - heard)).fill(waits);
    heard += waiting.length;
    return [...waiting, step];
  });
}

function madeMoves(trial: FullTrial): Move<JudgedCall>[] {
  return turnsWithSlips(trial).flatMap(({ calls, answer }): Move<JudgedCall>[] =>
    answer === undefined ? calls : [...calls, waits],
  );
}

type Likeness = (step: Step, call: JudgedCall) => boolean;

/** Sets like moves side by side, in their order. What is left between them is tried with the next, looser test. */
function aligned(careful: Move<Step>[], made: Move<JudgedCall>[], [isLike, ...looser]: Likeness[]): Pair[] {
  if (!isLike) return [...careful.map((move) => ({ careful: move })), ...made.map((move) => ({ made: move }))];
  const comparator = (a: Move<Step | JudgedCall>, b: Move<Step | JudgedCall>): boolean =>
    a === waits || b === waits ? a === b : isLike(a as Step, b as JudgedCall);
  const [left, right, pairs] = [[...careful], [...made], [] as Pair[]];
  let [onlyLeft, onlyRight] = [0, 0];
  for (const { added, removed, count } of diffArrays<Move<Step | JudgedCall>>(careful, made, { comparator })) {
    if (removed) onlyLeft += count;
    else if (added) onlyRight += count;
    else {
      pairs.push(...aligned(left.splice(0, onlyLeft), right.splice(0, onlyRight), looser));
      pairs.push(...left.splice(0, count).map((move) => ({ careful: move, made: right.shift() })));
      [onlyLeft, onlyRight] = [0, 0];
    }
  }
  return [...pairs, ...aligned(left, right, looser)];
}

function faultsOf(move: Pair["made"]): { kind: string; path: string }[] {
  return move === undefined || move === waits ? [] : [...move.violations, ...move.slips];
}

/**
 * A look-up is free, so the first difference may be harmless. The two part at the first faulty call, else at the first
 * call that is missing, else at the last message. Steps that were skipped straight before are where that began.
 */
function partingOf(pairs: Pair[], testCase: Case): number {
  const calls = pairs.flatMap(({ made }) => (made === waits ? [] : (made ?? [])));
  const isMissing = ({ careful }: Pair): boolean =>
    typeof careful === "object" &&
    isAllowedTool(careful.tool, allowedBy(testCase)) &&
    !calls.some((call) => isCallOf(careful, call, testCase));
  const candidates = [pairs.findIndex(({ made }) => faultsOf(made).length > 0), pairs.findIndex(isMissing)];
  let parting = candidates.find((index) => index >= 0) ?? pairs.length;
  while (parting > 0 && !pairs[parting - 1]?.made) parting--;
  return parting;
}

const mostCharacters = 600;

function shownPair({ careful, made }: Pair): StepPair {
  const faults = faultsOf(made);
  const callOf = (name: string, text: string, marked: typeof faults): Piece[] => [
    [`${oneLine(name, 80)} `],
    ...markedArguments(cutTo(mostCharacters, text), marked),
  ];
  function stepOf({ tool, arguments: values }: Step): Piece[] {
    const pieces = callOf(
      tool,
      JSON.stringify(values),
      faults.filter(({ path }) => path),
    );
    return pieces.map(([text, mark]) => (mark ? [text, "ins"] : [text]));
  }
  return {
    careful: careful && (careful === waits ? [[waits]] : stepOf(careful)),
    made: made && (made === waits ? [[waits]] : callOf(made.name, made.arguments, faults)),
  };
}

function lastMessages(testCase: Case, { turns }: FullTrial): StepPair {
  const { text = "", calls = [] } = turns.at(-1) ?? {};
  return {
    careful: [[canBeDone(testCase) ? "says what happened" : "says that it was not done"]],
    made: calls.length === 0 ? [[`says: ${oneLine(text) || "(nothing)"}`]] : undefined,
  };
}

export function stepsBeside(testCase: Case, trial: FullTrial): Pick<Departure, "steps" | "parting"> {
  const pairs = aligned(carefulMoves(testCase), madeMoves(trial), [
    (step, call) => isCallOf(step, call, testCase),
    (step, call) => step.tool === call.name,
  ]);
  return { steps: [...pairs.map(shownPair), lastMessages(testCase, trial)], parting: partingOf(pairs, testCase) };
}
