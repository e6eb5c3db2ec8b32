import { expect, test } from "vitest";
import type { Schedule, Timing, WatchCondition } from "../../generated/protocol";
import { clockTime, formOf, scheduleOf } from "./form";

test.each<[Timing, WatchCondition]>([
  [{ type: "hourly", minute: 5 }, { type: "changes" }],
  [
    { type: "weekly", days: [2, 7], time: "18:30" },
    { type: "below", number: -1.5 },
  ],
  [
    { type: "monthly", day: 31, time: "00:00" },
    { type: "contains", text: "In stock" },
  ],
  [
    { type: "cron", expression: "*/5 * * * *" },
    { type: "above", number: 0 },
  ],
])("a schedule comes back from its form unchanged: %j", (timing, condition) => {
  const watch = { value: "price", condition };
  const schedule: Schedule = { timing, watch, time_zone: "Asia/Tokyo", values: { item: "lamp" }, paused: true };
  expect(scheduleOf(formOf(schedule))).toEqual(schedule);
});

test("a time is understood as people type it, and anything else is passed on as typed", () => {
  const typed = ["9", " 9.30 ", "0930", "5:15 PM", "12am", "12 pm", "13pm", "noon"];
  expect(typed.map(clockTime)).toEqual(["09:00", "09:30", "09:30", "17:15", "00:00", "12:00", "13pm", "noon"]);
});
