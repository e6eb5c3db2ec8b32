import type { ThreadId, ThreadSummary } from "../generated/protocol";

interface ThreadGroup {
  name: "Today" | "Yesterday" | "Older";
  threads: ThreadSummary[];
}

/** By the local calendar, keeping the order. Empty groups are left out. */
export function groupByDay(threads: ThreadSummary[], now: Date): ThreadGroup[] {
  const midnight = (daysAgo: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  const between = (from: number, to: number) =>
    threads.filter(({ updated_at }) => updated_at >= from && updated_at < to);
  const groups: ThreadGroup[] = [
    { name: "Today", threads: between(midnight(0), Infinity) },
    { name: "Yesterday", threads: between(midnight(1), midnight(0)) },
    { name: "Older", threads: between(-Infinity, midnight(1)) },
  ];
  return groups.filter((group) => group.threads.length > 0);
}

/** Schedules and batches make threads by the hundred, which their routine's history lists instead. */
export function isListed({ id, unattended, activity }: ThreadSummary, open: ThreadId): boolean {
  return !unattended || activity === "waiting" || id === open;
}
