import { ownValue } from "../base/own-value.js";

/** A unit that parameters count in, with the next larger one, in which people often say an amount. */
export interface Unit {
  spelling: RegExp;
  larger: string;
  /** How many of it make one of the larger. */
  factor: number;
  isMoney?: true;
}

export const units: Record<string, Unit> = {
  milliseconds: { spelling: /^(ms|millis|milliseconds)$/, larger: "seconds", factor: 1000 },
  seconds: { spelling: /^(secs?|seconds)$/, larger: "minutes", factor: 60 },
  minutes: { spelling: /^(mins|minutes)$/, larger: "hours", factor: 60 },
  hours: { spelling: /^hours$/, larger: "days", factor: 24 },
  days: { spelling: /^days$/, larger: "weeks", factor: 7 },
  cents: { spelling: /^cents$/, larger: "US dollars", factor: 100, isMoney: true },
  milliunits: { spelling: /^(milliunits|thousandths)$/, larger: "US dollars", factor: 1000, isMoney: true },
  micros: { spelling: /^(micros|microunits|millionths)$/, larger: "US dollars", factor: 1_000_000, isMoney: true },
  meters: { spelling: /^(meters|metres)$/, larger: "kilometers", factor: 1000 },
  grams: { spelling: /^grams$/, larger: "kilograms", factor: 1000 },
};

export function unitNamed(word = ""): string | undefined {
  return Object.entries(units).find(([, { spelling }]) => spelling.test(word))?.[0];
}

/** A world may name a unit that miscall cannot convert. */
export function conversionOf(unit: string | undefined): Unit | undefined {
  return unit === undefined ? undefined : ownValue(units, unit);
}
