import type { Slip } from "../domain/slip.js";
import type { FullTrial, PlayedTurn, TurnWithSlips } from "../domain/trial.js";

/** A trial's turns, each with its slips where they belong: on its calls, or on its message. */
export function turnsWithSlips({ turns, calls, slips }: FullTrial): (PlayedTurn & TurnWithSlips)[] {
  return turns.map((turn, index) => {
    const own = slips.filter(({ inCorrection }) => inCorrection === (turn.isCorrection ?? false));
    const slipsShownBy = (evidence: string): Slip[] => own.filter((slip) => slip.evidence === evidence);
    const withSlips = turn.isCorrection
      ? turn.calls.map((call) => ({ ...call, slips: slipsShownBy(call.arguments) }))
      : calls.filter((call) => call.turn === index);
    return {
      ...turn,
      calls: withSlips,
      slips: index === turns.length - 1 ? slipsShownBy(turn.text) : [],
    };
  });
}
