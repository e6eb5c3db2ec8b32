import { expect, test, vi } from "vitest";
import { paced } from "./paced";

test("a burst of calls runs the work at once and once more after the last", async () => {
  vi.useFakeTimers();
  const seen: number[] = [];
  let version = 0;
  const refresh = paced(async () => {
    seen.push(version);
  });
  while (version++ < 100) refresh();
  await vi.runAllTimersAsync();
  expect(seen).toEqual([1, version]);
  vi.useRealTimers();
});
