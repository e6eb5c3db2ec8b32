// How routines, their names and their times are put into words.

import { counted, day } from "../controls/formats";
import type { Consequence, RoutineResult, Trigger, Watch } from "../generated/protocol";

export const MOST_NAME = 60;
const MOST_NAMED = 4;

const lastPartOf = (path: string) => path.replace(/^.*[\\/]/, "");

export const TRIGGERS: Record<Exclude<Trigger, "person">, string> = { schedule: "On schedule", batch: "In a batch" };

export const CONSEQUENCES: Record<Consequence, string> = {
  pay: "Pays",
  order: "Orders",
  send: "Sends",
  post: "Posts",
  delete: "Deletes",
  account: "Changes the account",
  upload: "Uploads",
};

/** "due_date" reads "Due date". */
export const labelOf = (name: string) => name.replaceAll("_", " ").replace(/^./u, (first) => first.toUpperCase());

export const valuesInWords = (values: Record<string, string>) =>
  Object.entries(values)
    .map(([name, value]) => `${labelOf(name)}: ${value}`)
    .join(" · ");

/** What a run, or a row of a batch, read and made. */
export function outputInWords({ readings, files }: Pick<RoutineResult, "readings" | "files">): string {
  const read = readings.slice(0, MOST_NAMED).map(({ name, text }) => `${labelOf(name)}: ${text}`);
  if (readings.length > MOST_NAMED) read.push(`${readings.length - MOST_NAMED} more`);
  const made = files.length > 2 ? [counted(files.length, "file")] : files.map(lastPartOf);
  return [...read, ...made].join(" · ");
}

export const sameName = (one: string, other: string) => one.trim().toLowerCase() === other.trim().toLowerCase();

/** The first words of a thread's title, without the addresses in it. */
export function nameFrom(title: string): string {
  const words = title.replace(/\S+:\/\/\S+/g, "").match(/[\p{L}\p{M}\p{N}'’-]+/gu) ?? [];
  const dangling = /( (a|an|and|at|for|from|in|of|on|the|to|with))+$/i;
  return words.slice(0, 5).join(" ").replace(dangling, "").slice(0, MOST_NAME).trim();
}

export const nameOfFile = (path: string) => lastPartOf(path).replace(/(\.routine)?\.[^.]*$/i, "");

export function watchInWords({ value, condition }: Watch): string {
  const subject = `Tells you when {${value}}`;
  switch (condition.type) {
    case "changes":
      return `${subject} changes`;
    case "below":
    case "above":
      return `${subject} goes ${condition.type} ${condition.number}`;
    case "contains":
      return `${subject} contains “${condition.text}”`;
  }
}

const timeOfDay = new Intl.DateTimeFormat("en", { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const thisYear = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });

/** Such as "tomorrow at 09:00", by the local calendar. */
export function momentInWords(at: number, now = new Date()): string {
  const then = new Date(at);
  const dayOf = (date: Date) => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / 86_400_000;
  const near = ["yesterday", "today", "tomorrow"][dayOf(then) - dayOf(now) + 1];
  const date = near ?? (then.getFullYear() === now.getFullYear() ? thisYear : day).format(then);
  return `${date} at ${timeOfDay.format(then)}`;
}
