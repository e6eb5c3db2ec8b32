// The window's copy of what the engine knows, and the pure functions that keep it current.

import type { BrowserState, Entry, Event, ThreadId, ThreadSummary } from "../generated/protocol";
import { browserOf, isOpen, threadOf } from "./browsers";

export interface Mirror {
  threads: Record<ThreadId, ThreadSummary>;
  /** Only the open thread's log is held. */
  log: Log | null;
  replies: Record<ThreadId, PartialReply>;
  /** The end of what the command under way has printed. */
  outputs: Record<ThreadId, string>;
  browsers: Record<ThreadId, BrowserState>;
}

interface Log {
  thread: ThreadId;
  entries: Entry[];
  /** False while `entries` holds only what was announced since the thread was opened. */
  loaded: boolean;
}

/** The model's reply so far, which is not in the log yet. */
interface PartialReply {
  text: string;
  reasoning: string;
  retry?: Extract<Event, { type: "retrying" }>;
  /** How long a model that is still at work has sent nothing. */
  silentSeconds?: number;
}

export const emptyMirror: Mirror = { threads: {}, log: null, replies: {}, outputs: {}, browsers: {} };

export const KEPT_OUTPUT = 20_000;

export function applyEvent(mirror: Mirror, event: Event): Mirror {
  const { threads, log, replies, outputs, browsers } = mirror;
  switch (event.type) {
    case "thread_changed":
      return { ...mirror, threads: { ...threads, [event.summary.id]: event.summary } };
    case "thread_deleted":
      return {
        threads: without(threads, event.thread),
        log: log?.thread === event.thread ? null : log,
        replies: without(replies, event.thread),
        outputs: without(outputs, event.thread),
        browsers: without(browsers, event.thread),
      };
    case "entry":
      return {
        ...mirror,
        log: log?.thread === event.thread ? { ...log, entries: merge(log.entries, [event.entry]) } : log,
        replies: endsReply(event.entry) ? without(replies, event.thread) : replies,
        outputs: outputsAfter(outputs, event.thread, event.entry),
      };
    case "delta": {
      const { text, reasoning } = replies[event.thread] ?? { text: "", reasoning: "" };
      const reply = { text, reasoning };
      reply[event.kind] += event.text;
      return { ...mirror, replies: { ...replies, [event.thread]: reply } };
    }
    case "output": {
      const output = ((outputs[event.thread] ?? "") + event.text).slice(-KEPT_OUTPUT);
      return { ...mirror, outputs: { ...outputs, [event.thread]: output } };
    }
    case "working": {
      const { text = "", reasoning = "" } = replies[event.thread] ?? {};
      return { ...mirror, replies: { ...replies, [event.thread]: { text, reasoning, silentSeconds: event.seconds } } };
    }
    case "retrying":
      return { ...mirror, replies: { ...replies, [event.thread]: { text: "", reasoning: "", retry: event } } };
    case "browser": {
      const { thread, state } = event;
      const gone = thread !== threadOf(thread) && !isOpen(state);
      return { ...mirror, browsers: gone ? without(browsers, thread) : { ...browsers, [thread]: state } };
    }
    case "run_lost":
      return { ...mirror, replies: without(replies, event.thread), outputs: without(outputs, event.thread) };
    case "memory_changed":
    case "routines_changed":
    case "batch_changed":
    case "notice":
      return mirror;
  }
}

/** Adds a log as read to the entries that were announced meanwhile. Either may be ahead of the other. */
export function applyLog(mirror: Mirror, thread: ThreadId, entries: Entry[]): Mirror {
  if (mirror.log?.thread !== thread) return mirror;
  return { ...mirror, log: { thread, entries: merge(mirror.log.entries, entries), loaded: true } };
}

function merge(known: Entry[], more: Entry[]): Entry[] {
  if ((more[0]?.seq ?? Infinity) > (known.at(-1)?.seq ?? 0)) return [...known, ...more];
  // A known entry keeps its identity, so that its row is not drawn again.
  const bySeq = new Map([...more, ...known].map((entry) => [entry.seq, entry]));
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}

function endsReply({ body }: Entry): boolean {
  return ["model_replied", "answered", "reviewed", "compacted", "run_finished", "rewound"].includes(body.type);
}

function outputsAfter(outputs: Mirror["outputs"], thread: ThreadId, { body: outer }: Entry): Mirror["outputs"] {
  const [agent, { type }] = outer.type === "subagent" ? [outer.agent, outer.body] : [undefined, outer];
  return type === "action_finished" || type === "run_finished" ? without(outputs, browserOf(thread, agent)) : outputs;
}

export function without<T>(record: Record<string, T>, key: string): Record<string, T> {
  const { [key]: _removed, ...rest } = record;
  return rest;
}
