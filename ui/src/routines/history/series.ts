// A number that a routine reads, as it has gone over its runs.

import type { ParameterInfo, RoutineRun, Schedule } from "../../generated/protocol";

export interface Point {
  at: number;
  number: number;
  /** As the page wrote it. */
  text: string;
}

export interface Series {
  name: string;
  /** Oldest first. */
  points: Point[];
  /** The parameters that its runs share. */
  values: Record<string, string>;
}

/**
 * One series for each number that was read twice or more, the watched one first. The price of one item must not join
 * that of another, so only runs with the values of the latest scheduled run count or, with none, of the latest run.
 * Dates are expected to move on.
 */
export function seriesOf(runs: RoutineRun[], parameters: ParameterInfo[], schedule?: Schedule): Series[] {
  const read = runs.filter(({ result }) => result.readings.some(({ number }) => number !== null));
  const latest = (schedule && read.find(({ launch }) => launch.trigger === "schedule")) ?? read[0];
  const fixed = parameters.filter(({ is_date }) => !is_date);
  const values = Object.fromEntries(fixed.map(({ name }) => [name, latest?.launch.values[name] ?? ""]));
  const alike = read.filter(({ launch }) => fixed.every(({ name }) => (launch.values[name] ?? "") === values[name]));

  const byName = new Map<string, Point[]>(schedule?.watch ? [[schedule.watch.value, []]] : []);
  for (const { started_at: at, result } of alike.toReversed()) {
    for (const { name, number, text } of new Map(result.readings.map((reading) => [reading.name, reading])).values()) {
      if (number === null) continue;
      if (!byName.has(name)) byName.set(name, []);
      byName.get(name)?.push({ at, number, text });
    }
  }
  return [...byName].filter(([, points]) => points.length > 1).map(([name, points]) => ({ name, points, values }));
}

/** A few round numbers, evenly spaced, from at most the least of `numbers` to at least the greatest. */
export function ticksFor(numbers: number[]): number[] {
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  // A difference too small for a float to divide is drawn as none.
  const flat = most - least <= Math.abs(most) * 1e-9;
  const margin = flat ? Math.abs(most) / 10 || 1 : 0;
  const rough = (most - least + 2 * margin) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.floor((least - margin) / step), Math.ceil((most + margin) / step)];
  return Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}
