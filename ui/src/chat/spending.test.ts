import { expect, test } from "vitest";
import type { EntryBody } from "../generated/protocol";
import { clock, dollars, spendingOf } from "./spending";
import { approved, asked, began, by, ended, finished, launched, replied, started } from "./testLog";

const at = (...log: [number, EntryBody][]) =>
  spendingOf(log.map(([created_at, body], index) => ({ seq: index + 1, created_at, body })));
const of = (...log: EntryBody[]) => at(...log.map((body): [number, EntryBody] => [0, body]));

const usage = { input_tokens: 10, cached_tokens: 0, output_tokens: 1, cost: 0.25 };
const priced: EntryBody = { type: "model_replied", text: "", reasoning: "", calls: [], usage };

test("a run counts its subagents and side calls, and the thread what was rewound too", () => {
  const review: EntryBody = { type: "reviewed", attempt: 1, of: 1, verdict: "passed", parts: [], remark: "", usage };
  const earlier: EntryBody[] = [began, replied("No price"), ended("done"), { type: "rewound", from: 1 }];
  expect(of(...earlier, began, priced, by(1, began), by(1, priced), review)).toMatchObject({
    run: { steps: 2, input_tokens: 30, cost: 0.75, unpriced: false },
    thread: { input_tokens: 130, cached_tokens: 40, unpriced: true },
  });
});

test("the clock stands while the person is asked or has the browser", () => {
  const asking: [number, EntryBody][] = [
    [100, began],
    [103, asked("a", "text")],
  ];
  expect(at(...asking)?.run).toMatchObject({ workedMs: 3, workingSince: undefined });
  const handedBack: EntryBody = { type: "handed_back", site: null, view: "" };
  const { run } = at(...asking, [500, approved(2)], [504, finished("a")], [900, handedBack]) ?? {};
  expect(run).toMatchObject({ workedMs: 7, workingSince: 900 });
});

test("the time between a crash and its discovery is no work", () => {
  const error = { code: "interrupted", cause: "", next_step: "" } as const;
  const found: EntryBody = { type: "run_finished", status: "failed", error };
  const { run } = at([0, began], [5, started("a")], [9000, finished("a", "unknown")], [9000, found]) ?? {};
  expect(run).toMatchObject({ workedMs: 5, workingSince: undefined });
});

test("times and sums read well, however small or large", () => {
  expect([999, 65_000, 3_725_000].map(clock)).toEqual(["0:00", "1:05", "1:02:05"]);
  expect([0, 0.000_312, 0.045, 12.3].map(dollars)).toEqual(["$0.00", "$0.00031", "$0.045", "$12.30"]);
});

test("a routine uses no model until it hands a step over", () => {
  const handedOver: EntryBody = { type: "step_handed_over", number: "1", sentence: "", cause: null };
  expect(of(...launched)?.run.routine).toBe("alone");
  expect(of(...launched, handedOver)?.run.routine).toBe("helped");
  expect(of(...launched, handedOver, began)?.run.routine).toBeUndefined();
});
