// A schedule as its form holds it. Each field keeps what was typed while another kind of timing or watch is tried.

import type { Schedule, Timing, WatchCondition } from "../../generated/protocol";

export interface ScheduleForm extends Pick<Schedule, "time_zone" | "values" | "paused"> {
  every: Timing["type"];
  minute: number;
  time: string;
  days: number[];
  day: number;
  expression: string;
  /** Empty if nothing is watched. */
  watched: string;
  when: WatchCondition["type"];
  number: number | null;
  text: string;
}

const AT_FIRST = { minute: 0, time: "09:00", days: [1], day: 1, expression: "0 9 * * 1-5", number: null, text: "" };
const DAILY: Schedule = {
  timing: { type: "daily", time: "09:00" },
  time_zone: null,
  values: {},
  watch: null,
  paused: false,
};

export function formOf({ timing, watch, ...rest }: Schedule = DAILY): ScheduleForm {
  const { type: every, ...times } = timing;
  const { type: when, ...limit } = watch?.condition ?? { type: "changes" };
  return { ...AT_FIRST, ...rest, ...times, ...limit, every, when, watched: watch?.value ?? "" };
}

export function scheduleOf(form: ScheduleForm): Schedule {
  const { time_zone, values, paused, watched } = form;
  const watch = watched ? { value: watched, condition: conditionOf(form) } : null;
  return { timing: timingOf(form), time_zone, values, watch, paused };
}

function timingOf({ every: type, minute, time: typed, days, day, expression }: ScheduleForm): Timing {
  const time = clockTime(typed);
  switch (type) {
    case "hourly":
      return { type, minute };
    case "daily":
      return { type, time };
    case "weekly":
      return { type, days: days.toSorted(), time };
    case "monthly":
      return { type, day, time };
    case "cron":
      return { type, expression: expression.trim() };
  }
}

function conditionOf({ when: type, number, text }: ScheduleForm): WatchCondition {
  if (type === "changes") return { type };
  return type === "contains" ? { type, text } : { type, number: number ?? 0 };
}

/** "9", "9.30" or "5:15 pm" as `HH:MM`. Anything else is left for the engine to refuse by name. */
export function clockTime(typed: string): string {
  const [, hours, minutes = "00", half] =
    /^(\d{1,2})(?:[:.]?(\d\d))?\s*(?:([ap])m)?$/.exec(typed.trim().toLowerCase()) ?? [];
  if (hours === undefined || (half && Number(hours) > 12)) return typed;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, "0")}:${minutes}`;
}
