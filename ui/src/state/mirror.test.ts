import { expect, test } from "vitest";
import type { Entry, Event } from "../generated/protocol";
import { applyEvent, applyLog, emptyMirror, KEPT_OUTPUT, type Mirror } from "./mirror";

const entry = (seq: number): Entry => ({ seq, created_at: 0, body: { type: "user_message", text: `${seq}` } });
const announced = (seq: number, thread = "a"): Event => ({ type: "entry", thread, entry: entry(seq) });
const delta = (kind: "text" | "reasoning", text: string): Event => ({ type: "delta", thread: "a", kind, text });

const opening: Mirror = { ...emptyMirror, log: { thread: "a", entries: [], loaded: false } };
const after = (mirror: Mirror, ...events: Event[]) => events.reduce(applyEvent, mirror);
const seqs = ({ log }: Mirror) => log?.entries.map(({ seq }) => seq);

test("entries announced while the log is read are kept, once each", () => {
  const early = after(opening, announced(3), announced(4));
  expect(early.log?.loaded).toBe(false);
  const loaded = applyLog(early, "a", [1, 2, 3].map(entry));
  expect(seqs(loaded)).toEqual([1, 2, 3, 4]);
  expect(loaded.log?.loaded).toBe(true);
});

test("an announcement that trails the log changes nothing", () => {
  const loaded = applyLog(opening, "a", [1, 2, 3].map(entry));
  const later = after(loaded, announced(2), announced(3), announced(4));
  expect(seqs(later)).toEqual([1, 2, 3, 4]);
  expect(later.log?.entries[1]).toBe(loaded.log?.entries[1]);
});

test("another thread's entries and log stay out", () => {
  expect(applyLog(after(opening, announced(1, "b")), "b", [entry(1)]).log).toEqual(opening.log);
});

test("a partial reply outlasts steering, is voided by a retry and ends with its run", () => {
  const writing = after(opening, delta("reasoning", "Hmm"), delta("text", "He"), announced(1), delta("text", "llo"));
  expect(writing.replies.a).toEqual({ reasoning: "Hmm", text: "Hello" });

  const error = { code: "model_stream_cut", cause: "Cut.", next_step: "Wait." } as const;
  const retry: Event = { type: "retrying", thread: "a", error, attempt: 1, delay_ms: 500 };
  expect(after(writing, retry).replies.a).toEqual({ reasoning: "", text: "", retry });
  expect(after(writing, retry, delta("text", "Hi")).replies.a).toEqual({ reasoning: "", text: "Hi" });

  const stopped: Entry = { seq: 2, created_at: 0, body: { type: "run_finished", status: "stopped", error: null } };
  expect(after(writing, { type: "entry", thread: "a", entry: stopped }).replies).toEqual({});
});

test("deleting a thread leaves nothing of it", () => {
  const busy = after(
    opening,
    { type: "thread_changed", summary: { id: "a", title: "A", created_at: 0, updated_at: 0, activity: "running" } },
    {
      type: "browser",
      thread: "a",
      state: { tabs: [], highlight: null, driver: "agent", dialog: null, sign_in_offer: null },
    },
    delta("text", "He"),
  );
  expect(after(busy, { type: "thread_deleted", thread: "a" })).toEqual(emptyMirror);
});

test("only the end of a command's output is kept, and only while it runs", () => {
  const printed = (text: string): Event => ({ type: "output", thread: "a", text });
  const running = after(opening, printed("x".repeat(KEPT_OUTPUT)), printed("end"));
  expect(running.outputs.a).toBe(`${"x".repeat(KEPT_OUTPUT - 3)}end`);
  const body = { type: "run_finished", status: "stopped", error: null } as const;
  expect(after(running, { type: "entry", thread: "a", entry: { ...entry(1), body } }).outputs).toEqual({});
});

test("a silence keeps the reply so far, and ends with the next piece", () => {
  const silent = after(opening, delta("text", "It "), { type: "working", thread: "a", seconds: 20 });
  expect(silent.replies.a).toEqual({ text: "It ", reasoning: "", silentSeconds: 20 });
  expect(after(silent, delta("text", "is")).replies.a).toEqual({ text: "It is", reasoning: "" });
});
