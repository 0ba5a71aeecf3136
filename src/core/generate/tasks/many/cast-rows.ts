import { itemAt } from "../../../base/item-at.js";
import type { Row } from "../../../domain/world.js";
import { shuffled } from "../../random.js";
import { anyOf, lastStep, type Crowd, type Scale } from "./crowd.js";
import { stepBetween, type Test } from "./tests.js";

// The rows of a selection: those that are meant, those that are nearly so, and the rest.

export interface Casting {
  crowd: Crowd;
  tests: Test[];
  /** The scale by which the best are chosen. Without one, all that fit are meant. */
  measure?: { scale: Scale; end: "lowest" | "highest" };
  /** How many rows of each sort. */
  counts: { all: number; meant: number; excepted: number; nearMisses: number };
  random: () => number;
}

export interface CastRows {
  /** In the order of the list. The last of those that are meant stands near its end, and a tempting one near its start. */
  rows: Row[];
  excepted: Row[];
  /** Each misses one condition narrowly. With a measure, it is better than those that are meant. */
  nearMisses: Row[];
}

/** Of the rows that are not meant, this share fits and is only worse. */
const shareOfWorse = 0.4;

/** There are none where the record's IDs run out. */
export function castRows({ crowd, tests, measure, counts, random }: Casting): CastRows | undefined {
  const placed = (place: number | undefined): Row | undefined =>
    place === undefined ? undefined : measure?.scale.fieldsAt(measure.end === "lowest" ? place : lastStep - place);
  let hasRunOut = false;
  function rowWith(changes: (Row | undefined)[], isActedOn: boolean): Row {
    const row = crowd.next(isActedOn);
    hasRunOut ||= !row;
    return Object.assign(row ?? {}, ...changes) as Row;
  }
  const fitting = (place?: number): Row => rowWith([...tests.map((test) => test.meeting()), placed(place)], true);
  function missing(missed: Test, isNear: boolean, place?: number): Row {
    const changes = tests.map((test) =>
      test === missed || (!isNear && random() < 0.5) ? test.missing(isNear) : test.meeting(),
    );
    return rowWith([...changes, placed(place)], isNear);
  }
  const times = (count: number, make: (index: number) => Row): Row[] =>
    Array.from({ length: Math.max(0, count) }, (_, index) => make(index));

  // A place counts from the best end of the measure.
  const [placeOfBest, gap] = [stepBetween(0.05 * lastStep, 0.3 * lastStep, random), stepBetween(2, 9, random)];
  const placeOfLast = placeOfBest + gap * (counts.meant - 1);
  const [last, ...meant] = times(counts.meant, (index) => fitting(placeOfLast - gap * index));
  const excepted = times(counts.excepted, () => fitting());
  const nearMisses = times(counts.nearMisses, (index) =>
    missing(itemAt(tests, index % tests.length), true, stepBetween(0, placeOfBest - 1, random)),
  );
  // The runner-up, or one of those that are meant.
  const tempting = measure ? [fitting(placeOfLast + 1)] : meant.splice(0, 1);
  const special = [...meant, ...excepted, ...nearMisses];
  const rest = times(counts.all - special.length - tempting.length - 1, () =>
    measure && random() < shareOfWorse
      ? fitting(stepBetween(placeOfLast + 2, lastStep, random))
      : missing(anyOf(tests, random), false),
  );
  if (hasRunOut || !last) return undefined;

  const rows = shuffled([...special, ...rest], random);
  const nearAnEnd = (): number => stepBetween(0, Math.floor(rows.length / 12), random);
  rows.splice(nearAnEnd(), 0, ...tempting);
  rows.splice(rows.length - nearAnEnd(), 0, last);
  // A handful of rows has no pages, and the place of a row must not give it away.
  return { rows: rows.length > 10 ? rows : shuffled(rows, random), excepted, nearMisses };
}
