import { expect, test } from "vitest";
import type { ParameterInfo, RoutineRun, Schedule, Trigger } from "../../generated/protocol";
import { seriesOf, ticksFor } from "./series";

const parameters = [{ name: "item" }, { name: "day", is_date: true }] as ParameterInfo[];

function run(at: number, item: string, read: Record<string, number | null>, trigger: Trigger = "person") {
  const readings = Object.entries(read).map(([name, number]) => ({ name, number, text: `${number}` }));
  return {
    started_at: at,
    launch: { trigger, values: { item, day: `${at}` } },
    result: { readings },
  } as unknown as RoutineRun;
}

const plotted = (runs: RoutineRun[], schedule?: Schedule) =>
  seriesOf(runs, parameters, schedule).map(({ name, points }) => [name, ...points.map(({ number }) => number)]);

test("only runs for the same thing share a line, and the watched value comes first", () => {
  const runs = [
    run(6, "pen", {}),
    run(5, "mug", { price: 9, title: null }),
    run(4, "lamp", { price: 40, stock: 2 }, "schedule"),
    run(3, "mug", { price: 8, title: null, stock: 1 }),
    run(2, "lamp", { price: 45, stock: 3 }),
  ];
  expect(plotted(runs)).toEqual([["price", 8, 9]]);
  expect(plotted(runs, { watch: { value: "stock" } } as Schedule)).toEqual([
    ["stock", 3, 2],
    ["price", 45, 40],
  ]);
});

test("ticks are round and hold every number, even when all are the same", () => {
  expect(ticksFor([38.5, 45])).toEqual([38, 40, 42, 44, 46]);
  expect(ticksFor([-0.3, 0.1])).toEqual([-0.3, -0.2, -0.1, 0, 0.1]);
  expect(ticksFor([0, 0])).toEqual([-1, -0.5, 0, 0.5, 1]);
  expect(ticksFor([0.1 + 0.2, 0.3]).length).toBeLessThan(7);
});
