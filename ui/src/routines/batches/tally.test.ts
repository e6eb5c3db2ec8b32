import { expect, test } from "vitest";
import type { BatchRow, RowState } from "../../generated/protocol";
import { tallyInWords, tallyOf } from "./tally";

test.each<[RowState[], boolean, string]>([
  [["waiting", "waiting"], false, "Not started"],
  [["done", "needs_person", "waiting", "skipped"], true, "Running, 1 of 3"],
  [["done", "waiting"], false, "Paused at 1 of 2"],
  [["done", "running"], false, "Paused at 1 of 2"],
  [["done", "skipped"], false, "Finished, 1 of 1 done"],
  [["done", "failed", "unknown"], false, "Finished, 2 to check"],
])("rows %j, running %s: %s", (states, running, words) => {
  expect(tallyInWords(tallyOf({ rows: states.map((state) => ({ state }) as BatchRow), running }))).toBe(words);
});
