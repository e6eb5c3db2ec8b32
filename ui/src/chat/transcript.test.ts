import { expect, test } from "vitest";
import type { EntryBody, Outcome, QuestionKind, RunStatus } from "../generated/protocol";
import { type Row, transcribe } from "./transcript";

const said = (text: string): EntryBody => ({ type: "user_message", text });
const replied = (text: string, calls: string[] = [], reasoning = ""): EntryBody => ({
  type: "model_replied",
  text,
  reasoning,
  calls: calls.map((id) => ({ id, name: `tool_${id}`, arguments: "{}" })),
  usage: { input_tokens: 100, cached_tokens: 40, output_tokens: 7 },
});
const started = (call_id: string): EntryBody => ({ type: "action_started", call_id, summary: `Doing ${call_id}` });
const finished = (call_id: string, outcome: Outcome = "done", image: string | null = null): EntryBody => ({
  type: "action_finished",
  call_id,
  outcome,
  summary: `Did ${call_id}`,
  text: `Result of ${call_id}`,
  image,
});
const asked = (call_id: string, kind: QuestionKind): EntryBody => ({
  type: "question_asked",
  call_id,
  kind,
  text: "May I?",
  options: [],
});
const approved = (question: number): EntryBody => ({
  type: "question_answered",
  question,
  answer: { type: "approved" },
});
const ended = (status: RunStatus): EntryBody => ({ type: "run_finished", status, error: null });

function transcriptOf(...bodies: EntryBody[]) {
  return transcribe(bodies.map((body, index) => ({ seq: index + 1, created_at: 0, body })));
}

function outline(row: Row): string {
  switch (row.kind) {
    case "task":
      return `task: ${row.text}`;
    case "reply":
      return `${row.final ? "answer" : "remark"}: ${row.text}`;
    case "work":
      return row.items
        .map((item) => (item.kind === "step" ? `${item.summary} (${item.outcome})` : item.text))
        .join(", ");
    case "question":
      return `${row.question.kind}: ${row.answer?.type ?? "no answer"}`;
    case "file":
      return `file: ${row.file.path}`;
    case "handed_back":
      return "handed back";
    case "ending":
      return row.status;
  }
}

const rowsOf = (...bodies: EntryBody[]) => transcriptOf(...bodies).rows.map(outline);

test("thoughts and steps share a row until something is said", () => {
  expect(
    rowsOf(
      said("Go"),
      replied("", ["a", "b"], "Hmm"),
      started("a"),
      finished("a", "failed"),
      finished("b", "skipped"),
      replied("Once more", ["c"]),
      started("c"),
      finished("c"),
      replied("Here it is"),
      ended("done"),
    ),
  ).toEqual([
    "task: Go",
    "Hmm, Did a (failed), Did b (skipped)",
    "remark: Once more",
    "Did c (done)",
    "answer: Here it is",
  ]);
});

test("a step under way is marked, and is unknown if the run ends without its result", () => {
  const log = [replied("", ["a"]), started("a")];
  expect(transcriptOf(...log).acting).toMatchObject({ summary: "Doing a", call: { name: "tool_a" } });
  expect(transcriptOf(...log, ended("failed")).acting).toBeUndefined();
  expect(rowsOf(...log, ended("failed"))).toEqual(["Doing a (unknown)", "failed"]);
});

test("a late screenshot finds its step, but never replaces the image that the model saw", () => {
  const { rows } = transcriptOf(
    replied("", ["a", "b"]),
    finished("a"),
    finished("b", "done", "seen.jpg"),
    replied("Done"),
    { type: "screenshot_taken", call_id: "a", image: "late.jpg" },
    { type: "screenshot_taken", call_id: "b", image: "other.jpg" },
  );
  expect(rows[0]).toMatchObject({ items: [{ image: "late.jpg" }, { image: "seen.jpg" }] });
});

test("the model's question is a card only, while an approval is followed by its step", () => {
  const log = (kind: QuestionKind) => [replied("", ["a"]), asked("a", kind), approved(2), finished("a")];
  expect(rowsOf(...log("confirmation"))).toEqual(["confirmation: approved"]);
  expect(rowsOf(...log("approval"))).toEqual(["approval: approved", "Did a (done)"]);
});

test("a sign-in is followed by its step, and a takeover by a line", () => {
  const signIn = [replied("", ["a"]), asked("a", "credentials"), approved(2), finished("a", "failed")];
  expect(rowsOf(...signIn)).toEqual(["credentials: approved", "Did a (failed)"]);
  const handedBack: EntryBody = { type: "handed_back", site: null, view: "The page" };
  const read: EntryBody = { type: "private_site_read", site: "shop.example" };
  expect(rowsOf(replied("", ["a"]), asked("a", "takeover"), handedBack, read, approved(2), finished("a"))).toEqual([
    "takeover: approved",
    "handed back",
  ]);
});

test("the profile comes from the run", () => {
  const run: EntryBody = { type: "run_started", model: "m", time_zone: "UTC" };
  expect(transcriptOf(run).profile).toBeUndefined();
  expect(transcriptOf({ ...run, profile: "work" }).profile).toBe("work");
});

test("a question waits across runs, until it is answered or its call ends", () => {
  const log = [replied("", ["a"]), asked("a", "text"), ended("waiting")];
  expect(transcriptOf(...log).pending?.seq).toBe(2);
  expect(transcriptOf(...log, approved(2)).pending).toBeUndefined();
  expect(transcriptOf(...log, finished("a", "stopped")).pending).toBeUndefined();
  expect(rowsOf(...log, finished("a", "stopped"), ended("stopped"))).toEqual(["text: no answer", "stopped"]);
});

test("rewound entries are left out, even across an earlier rewind, but their tokens still count", () => {
  const log: EntryBody[] = [
    said("One"),
    replied("First"),
    said("Two"),
    replied("", ["a"]),
    asked("a", "text"),
    { type: "rewound", from: 3 },
    said("Two again"),
    { type: "screenshot_taken", call_id: "a", image: "late.jpg" },
  ];
  expect(rowsOf(...log)).toEqual(["task: One", "answer: First", "task: Two again"]);
  expect(transcriptOf(...log).pending).toBeUndefined();
  expect(rowsOf(...log, { type: "rewound", from: 1 }, said("Anew"))).toEqual(["task: Anew"]);
  expect(transcriptOf(...log).usage).toEqual({ input_tokens: 200, cached_tokens: 80, output_tokens: 14 });
});
