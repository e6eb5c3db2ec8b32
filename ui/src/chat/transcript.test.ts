import { expect, test } from "vitest";
import type { EntryBody, QuestionKind, ReviewVerdict, TodoStatus } from "../generated/protocol";
import type { Row } from "./rows";
import { approved, asked, began, by, ended, finished, launched, replied, said, started } from "./testLog";
import { transcribe } from "./transcript";

function transcriptOf(...bodies: EntryBody[]) {
  return transcribe(bodies.map((body, index) => ({ seq: index + 1, created_at: 0, body })));
}

function outline(row: Row): string {
  switch (row.kind) {
    case "task":
      return `task: ${row.text}`;
    case "reply":
      return `${row.doubt ?? (row.final ? "answer" : "remark")}: ${row.text}`;
    case "work":
      return row.items
        .map((item) => {
          if (item.kind === "step") return `${item.summary} (${item.outcome})`;
          return item.kind === "note" ? item.topic : item.text;
        })
        .join(", ");
    case "crew":
      return row.jobs.map(({ title, state }) => `${title} (${state})`).join(", ");
    case "attempt":
      return `attempt ${row.attempt}/${row.of}`;
    case "review":
      return `review: ${row.review.verdict}`;
    case "question":
      return `${row.question.kind}: ${row.answer?.type ?? "no answer"}`;
    case "file":
      return `file: ${row.file.path}`;
    case "handed_back":
      return "handed back";
    case "ending":
      return row.status;
    case "routine":
      return `routine: ${row.launch.name}`;
    case "hand_over":
      return `step ${row.number} ${row.state}: [${row.rows.map(outline).join("; ")}]`;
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
  expect(transcriptOf(...log)).toMatchObject({ doing: "step", rows: [{ items: [{ call: { name: "tool_a" } }] }] });
  expect(transcriptOf(...log, ended("failed")).doing).toBeUndefined();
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

test("rewound entries are left out, even across an earlier rewind", () => {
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
});

const planned = (status: TodoStatus, by_person = false, content = "Look"): EntryBody => ({
  type: "plan_written",
  todos: [{ content, status, parallel: false }],
  by_person,
});
const writesPlan = (id: string): EntryBody => ({
  type: "model_replied",
  text: "",
  reasoning: "",
  calls: [{ id, name: "write_todos", arguments: "{}" }],
  usage: null,
});

test("writing the plan is a step only if it fails, and its card holds the plan that was approved", () => {
  const log = [writesPlan("a"), planned("pending"), asked("a", "plan"), planned("pending", true, "Mine"), approved(3)];
  log.push(
    finished("a"),
    writesPlan("b"),
    planned("completed"),
    finished("b"),
    writesPlan("c"),
    finished("c", "failed"),
  );
  expect(rowsOf(...log)).toEqual(["plan: approved", "Did c (failed)"]);
  const { rows, plan } = transcriptOf(...log);
  expect(rows[0]).toMatchObject({ plan: [{ content: "Mine", status: "pending" }] });
  expect(plan).toMatchObject([{ status: "completed" }]);
});

test("only a completed plan gives way to the next task, and steering is no new task", () => {
  const next = [ended("done"), said("More")];
  expect(transcriptOf(began, planned("pending"), ...next).plan).toBeDefined();
  expect(transcriptOf(began, planned("completed"), said("Faster")).plan).toBeDefined();
  expect(transcriptOf(began, planned("completed"), ...next).plan).toBeUndefined();
  expect(rowsOf(began, planned("completed"), ...next)).toEqual(["plan_completed", "task: More"]);
});

test("a paused run can still be continued after its plan is edited", () => {
  const log = [began, ended("limited"), planned("pending", true)];
  expect(rowsOf(...log)).toEqual(["limited", "plan_edited"]);
  expect(transcriptOf(...log).ending?.seq).toBe(2);
  expect(transcriptOf(...log, began).ending).toBeUndefined();
});

const delegated = (agent: number, call_id: string): EntryBody[] => [
  started(call_id),
  by(agent, { type: "delegated", call_id, title: `Part ${agent}`, description: "Do it" }),
];
const crewAtWork = [replied("", ["a", "b"]), ...delegated(1, "a"), ...delegated(2, "b"), by(1, began)];

test("subagents are cards that keep their own steps, and one that is carried on gets another", () => {
  const log = [...crewAtWork, by(1, replied("", ["x"])), by(1, started("x"))];
  expect(rowsOf(...log)).toEqual(["Part 1 (working), Part 2 (queued)"]);
  expect(transcriptOf(...log)).toMatchObject({ doing: "subagents", rows: [{ jobs: [{ latest: "Doing x" }, {}] }] });

  log.push(by(1, finished("x")), by(1, replied("Found")), by(1, ended("done")), finished("a"));
  log.push(by(2, began), by(2, ended("failed")), finished("b", "failed"));
  expect(transcriptOf(...log).doing).toBeUndefined();
  const first = { result: "Found", rows: [{ items: [{ summary: "Did x" }] }] };
  expect(transcriptOf(...log).rows).toMatchObject([{ jobs: [first, {}] }]);
  expect(rowsOf(...log, replied("", ["c"]), ...delegated(2, "c"))).toEqual([
    "Part 1 (done), Part 2 (failed)",
    "Part 2 (queued)",
  ]);
});

test("a subagent's question outlasts the process, though the others do not", () => {
  const log = [...crewAtWork, by(1, replied("", ["x"])), asked("x", "text", 1)];
  expect(rowsOf(...log)).toEqual(["Part 1 (asking), Part 2 (queued)", "text: no answer"]);
  expect(rowsOf(...log, ended("waiting"))[0]).toBe("Part 1 (asking), Part 2 (stopped)");
  expect(transcriptOf(...log, by(1, finished("x", "stopped"))).pending).toBeUndefined();
});

test("in Ralph mode an answer stands only once it has passed", () => {
  const review = (attempt: number, verdict: ReviewVerdict): EntryBody => {
    return { type: "reviewed", attempt, of: 3, verdict, parts: [], remark: "", usage: null };
  };
  const afresh = { type: "compacted", summary: "", opening: "", keeps_last: false, usage: null } as const;
  const mode = { plan_first: false, attempts: 3, research: false };
  const log: EntryBody[] = [{ type: "user_message", text: "Go", mode }, began, replied("One")];
  expect(rowsOf(...log).at(-1)).toBe("unreviewed: One");
  expect(transcriptOf(...log).doing).toBe("review");

  log.push(review(1, "failed"), { ...afresh, cause: "next_attempt" }, { ...afresh, cause: "overflow" });
  log.push(replied("Two"), review(2, "passed"), ended("done"), said("Thanks"), began, replied("Welcome"));
  expect(rowsOf(...log)).toEqual([
    "task: Go",
    "attempt 1/3",
    "rejected: One",
    "review: failed",
    "attempt 2/3",
    "compacted",
    "answer: Two",
    "review: passed",
    "task: Thanks",
    "answer: Welcome",
  ]);
});

const researching = (attempts: number | null = null): EntryBody[] => [
  { type: "user_message", text: "Go", mode: { research: true, plan_first: false, attempts } },
  began,
];
const sentBack = (...uncovered: string[]): EntryBody => ({ type: "sent_back", uncovered, text: "Not finished." });
const answered = (text: string): EntryBody => ({ type: "answered", text, flags: [], whole: text, usage: null });
const found = (number: number, quote: string): EntryBody => ({
  type: "finding_recorded",
  ...{ number, quote, claim: "", before: "", after: "", address: "notes.txt", title: "" },
});

test("in research, drafts give way to notes and to the checked answer", () => {
  const tries = [replied("Done"), sentBack(), replied("MISSING: the fare"), sentBack("the fare"), replied("COVERED")];
  const writing = transcriptOf(...researching(), ...tries);
  expect(writing.rows.map(outline)).toEqual(["task: Go", "matching, went_back"]);
  expect(writing.doing).toBe("answer");
  const done = transcriptOf(...researching(), ...tries, said("Be brief"), answered("12 [1]"));
  expect(done.rows.map(outline)).toEqual(["task: Go", "matching, went_back", "task: Be brief", "answer: 12 [1]"]);
  expect(done.doing).toBeUndefined();
});

test("research that is stopped leaves a draft, and the next plain task gets an answer", () => {
  expect(rowsOf(...researching(), replied("Done"), ended("stopped"), said("Hi"), began, replied("Hello"))).toEqual([
    "task: Go",
    "draft: Done",
    "stopped",
    "task: Hi",
    "answer: Hello",
  ]);
});

test("a review waits for the checked answer", () => {
  expect(transcriptOf(...researching(2), replied("Done")).doing).toBe("answer");
  const { rows, doing } = transcriptOf(...researching(2), replied("Done"), answered("12 [1]"));
  expect([rows.map(outline), doing]).toEqual([["task: Go", "attempt 1/2", "unreviewed: 12 [1]"], "review"]);
});

test("a rewind drops findings but not the model, and a reply cites only earlier findings", () => {
  const choice = { base_url: "", name: "small" };
  const { rows, findings, model } = transcriptOf(
    found(1, "kept"),
    replied("See [1]"),
    { type: "run_started", model: "small", time_zone: "UTC", choice },
    found(2, "dropped"),
    found(3, "dropped"),
    { type: "rewound", from: 3 },
    found(2, "later"),
  );
  expect([...findings.values()].map(({ quote }) => quote)).toEqual(["kept", "later"]);
  expect(rows).toMatchObject([{ citable: 1 }]);
  expect(model).toEqual(choice);
});

const handedOver: EntryBody = { type: "step_handed_over", number: "2", sentence: "Click Pay", cause: "It is gone." };
const reported = (answer: string, deeds = 0): EntryBody => ({
  type: "routine_finished",
  answer,
  readings: [],
  files: [],
  deeds,
  repaired: false,
});
const step = (id: string) => [replied("", [id]), started(id), finished(id)];

test("a model's part in a routine is enclosed, and only the routine gives the answer", () => {
  const repairing = [...launched, ...step("a"), handedOver, ...step("b"), replied("Mended.")];
  expect(transcriptOf(...launched).actor).toBe("routine");
  expect(transcriptOf(...repairing).actor).toBe("model");
  expect(
    transcriptOf(...repairing)
      .rows.map(outline)
      .at(-1),
  ).toBe("step 2 working: [Did b (done); remark: Mended.]");

  const { rows, actor } = transcriptOf(
    ...repairing,
    { type: "step_returned", done: true },
    ...step("c"),
    reported("Paid."),
    ended("done"),
  );
  expect(rows.map(outline)).toEqual([
    "routine: bills",
    "Did a (done)",
    "step 2 done: [Did b (done); remark: Mended.]",
    "Did c (done)",
    "answer: Paid.",
  ]);
  expect(actor).toBeUndefined();
});

test("a routine's ending knows what it had done, and a later run with the model is no routine's", () => {
  const cutOff = [...launched, handedOver, reported("", 1), ended("stopped")];
  expect(transcriptOf(...cutOff).rows.map(outline)).toEqual(["routine: bills", "step 2 failed: []", "stopped"]);
  expect(transcriptOf(...cutOff).ending?.routine).toEqual({ name: "bills", deeds: 1 });
  expect(transcriptOf(...cutOff, said("Why?"), began).actor).toBeUndefined();
  expect(transcriptOf(...cutOff, said("Why?"), began, ended("failed")).ending?.routine).toBeUndefined();
});
