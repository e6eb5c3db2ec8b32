import { expect, test } from "vitest";
import type { ThreadSummary } from "../generated/protocol";
import { groupByDay, isListed } from "./groups";

function groupsOf(now: string, ...times: string[]) {
  const threads = times.map((id) => ({
    id,
    title: id,
    created_at: 0,
    updated_at: Date.parse(id),
    activity: "idle" as const,
  }));
  return groupByDay(threads, new Date(now)).map((group) => [group.name, ...group.threads.map(({ id }) => id)]);
}

test("days end at local midnight, not 24 hours back", () => {
  expect(
    groupsOf("2026-03-01T00:05", "2026-03-01T00:00", "2026-02-28T23:59", "2026-02-28T00:00", "2026-02-27T23:59"),
  ).toEqual([
    ["Today", "2026-03-01T00:00"],
    ["Yesterday", "2026-02-28T23:59", "2026-02-28T00:00"],
    ["Older", "2026-02-27T23:59"],
  ]);
});

test("a time ahead of the clock is today, and empty groups are left out", () => {
  expect(groupsOf("2026-03-01T12:00", "2026-03-02T09:00")).toEqual([["Today", "2026-03-02T09:00"]]);
});

test("a thread that nobody started is listed only while it waits or is open", () => {
  const unattended = { id: "a", unattended: true, activity: "running" } as ThreadSummary;
  expect(isListed(unattended, "b")).toBe(false);
  expect(isListed(unattended, "a")).toBe(true);
  expect(isListed({ ...unattended, activity: "waiting" }, "b")).toBe(true);
  expect(isListed({ ...unattended, unattended: undefined }, "b")).toBe(true);
});
