import type { Batch, RowState } from "../../generated/protocol";

export interface Tally {
  counts: Record<RowState, number>;
  /** Skipped rows count towards neither, as they take no time. */
  ended: number;
  total: number;
  phase: "new" | "running" | "paused" | "finished";
}

export function tallyOf({ rows, running }: Pick<Batch, "rows" | "running">): Tally {
  const counts = { needs_person: 0, running: 0, done: 0, failed: 0, unknown: 0, waiting: 0, skipped: 0 };
  for (const { state } of rows) counts[state] += 1;
  const ended = counts.done + counts.failed + counts.unknown;
  const total = rows.length - counts.skipped;
  const atRest = counts.waiting === rows.length ? "new" : ended === total ? "finished" : "paused";
  return { counts, ended, total, phase: running ? "running" : atRest };
}

export function tallyInWords({ counts, ended, total, phase }: Tally): string {
  const progress = `${ended.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  const amiss = counts.failed + counts.unknown;
  switch (phase) {
    case "new":
      return "Not started";
    case "running":
      return `Running, ${progress}`;
    case "paused":
      return `Paused at ${progress}`;
    case "finished":
      return `Finished, ${amiss > 0 ? `${amiss.toLocaleString("en")} to check` : `${progress} done`}`;
  }
}
